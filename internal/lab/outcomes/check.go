package outcomes

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"brethren/internal/chess"
	"brethren/internal/chess/recognize"
	"brethren/internal/chess/syzygy"
	"brethren/internal/game"
	"brethren/internal/lab/endings"
)

// Materials lists all material of up to four pieces, and the five-man endings that
// have their own recognizer.
func Materials() []string {
	const kinds = "QRBNP"
	names := []string{"KvK"}
	for i, first := range kinds {
		names = append(names, fmt.Sprintf("K%cvK", first))
		for _, second := range kinds[i:] {
			names = append(names, fmt.Sprintf("K%c%cvK", first, second), fmt.Sprintf("K%cvK%c", first, second))
		}
	}
	return append(names, "KNNvKB", "KNNvKN")
}

// Tally counts the answers for one material.
type Tally struct {
	Positions, Draws, Wins, Bounds uint64
	// Wrong counts the answers that contradict the tablebases, and Example gives one.
	Wrong   uint64
	Example string
	// Longest is an upper bound on the DTZ of any win, from the tablebases. Promised is the bound that the
	// recognizer assumes.
	Longest, Promised int
}

// Sound reports that no answer was wrong, at any fifty-move clock.
func (t Tally) Sound() bool { return t.Wrong == 0 && t.Longest <= t.Promised }

// Scope says which positions to check.
type Scope struct {
	// Sample, if not zero, checks only this many random positions, with either colour.
	Sample int
	// Images also asks the recognizer about each position's mirror images, and with the colours swapped.
	// Otherwise only one of them is checked.
	Images bool
}

// Check compares the recognizers' answers for a material with the tablebases.
func Check(ctx context.Context, tables *syzygy.Tables, name string, scope Scope) (tally Tally, err error) {
	families := endings.Families(name, scope.Images)
	if scope.Sample > 0 {
		families = sampled(name, scope.Sample)
	} else {
		defer tables.Unpack(name)()
	}
	for family := range families {
		if err := cmp.Or(tally.check(tables, family), ctx.Err()); err != nil {
			return tally, err
		}
	}
	if tally.Wins > 0 && tally.Longest == 0 {
		return tally, fmt.Errorf("the table %s.rtbz is missing", name)
	}
	return tally, nil
}

func sampled(name string, count int) iter.Seq[[]chess.Position] {
	return func(yield func([]chess.Position) bool) {
		rng := rand.New(rand.NewPCG(1, 5))
		for i := 0; i < count && yield(endings.Images(endings.Random(name, rng), nil)); i++ {
		}
	}
}

// check asks the recognizer about every image, and the tables about one.
func (t *Tally) check(tables *syzygy.Tables, family []chess.Position) error {
	pos := &family[0]
	answer := recognize.Probe(pos)
	t.count(answer)
	right := !slices.ContainsFunc(family[1:], func(image chess.Position) bool { return recognize.Probe(&image) != answer })
	if answer.Bound != game.NoBound {
		wdl, ok := tables.WDL(pos)
		if !ok && pos.Occupied().Count() > 2 {
			return fmt.Errorf("the tables for %v are missing", pos.Material())
		}
		right = right && allows(answer, wdl)
	}
	if !right {
		t.Wrong++
		if t.Example == "" {
			t.Example = pos.FEN()
		}
	}
	t.Promised = max(t.Promised, answer.Plies)
	if guide, _ := recognize.Guide(pos); guide != game.Draw {
		// Add two plies: the files store only one side to move, and may round DTZ.
		if dtz, ok := tables.StoredDTZ(pos); ok && dtz != 0 {
			t.Longest = max(t.Longest, dtz+2, -dtz+2)
		}
	}
	return nil
}

func (t *Tally) count(answer recognize.Answer) {
	t.Positions++
	switch {
	case answer.Bound == game.Exact:
		t.Draws++
	case answer.Score != game.Draw:
		t.Wins++
	case answer.Bound != game.NoBound:
		t.Bounds++
	}
}

func allows(answer recognize.Answer, wdl syzygy.WDL) bool {
	if answer.Bound == game.Upper {
		wdl = -wdl
	}
	switch {
	case answer.Bound == game.Exact:
		return wdl == syzygy.Draw
	case answer.Score == game.Draw:
		return wdl >= syzygy.Draw
	}
	return wdl == syzygy.Win
}
