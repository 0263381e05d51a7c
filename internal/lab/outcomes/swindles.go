package outcomes

import (
	"context"
	"errors"
	"math/rand/v2"

	"brethren/internal/chess"
	"brethren/internal/chess/recognize"
	"brethren/internal/chess/syzygy"
	"brethren/internal/game"
	"brethren/internal/game/swindle"
	"brethren/search"
)

// swindleMaterials are endings in which the opponent can go wrong. KPK is left out, because engines
// play it perfectly.
var swindleMaterials = []string{"KPvKP", "KRvKP", "KPvKR", "KRvKN", "KNvKR", "KRvKB", "KBvKR", "KPvKN", "KPvKB", "KPvKQ", "KRvKQ", "KRvKR", "KQvKQ"}

// SwindlePlan is a trial of one mode against the ordinary search.
type SwindlePlan struct {
	Endings  int
	Limits   game.Limits // for a move, with the mode and without
	Mode     swindle.Mode
	Mistakes swindle.Mistakes
	Tables   string // folders of all tables of up to four pieces
	Blind    bool   // the tables only choose the endings and score them
	Opponent Peer
	OnEnding func(done int)
}

// SwindleResult compares the games from the same endings.
type SwindleResult struct {
	Drawn, Lost [2]Record // by the ending's true value: with the mode off, and on
	Gain        Sample    // the mode's points less the ordinary search's
}

// Swindles plays out drawn or lost endings. A game counts as lost once our king is bare against a
// basic mate, which a shallow opponent might never deliver. If our side has the tablebases, a game
// counts as won as soon as they show a win.
func Swindles(ctx context.Context, plan SwindlePlan) (result SwindleResult, err error) {
	tables := syzygy.Open(plan.Tables, nil)
	defer tables.Close()
	config := search.Config{SyzygyPath: plan.Tables}
	settled := func(pos *chess.Position) (float64, bool) {
		if pos.Side() != chess.White {
			return 0, false
		}
		if pos.ByKind(chess.Pawn) == 0 && recognize.Probe(pos).Score.IsLoss() {
			return 0, true
		}
		outcome, _ := tables.Outcome(pos)
		return 1, !plan.Blind && outcome == syzygy.Win
	}
	if plan.Blind {
		config = search.Config{}
	}
	us, err := newOwn(config, plan.Limits)
	if err != nil {
		return result, err
	}
	defer us.Close()
	us.mistakes = plan.Mistakes
	rng := rand.New(rand.NewPCG(5, 5))
	for i := range plan.Endings {
		start, outcome, err := notWon(tables, swindleMaterials[i%len(swindleMaterials)], rng)
		if err != nil {
			return result, err
		}
		records := &result.Drawn
		if outcome == syzygy.Loss {
			records = &result.Lost
		}
		var points [2]float64
		for on, mode := range []swindle.Mode{swindle.Off, plan.Mode} {
			us.mode = mode
			points[on], _, err = playOut(ctx, start, us, plan.Opponent, settled)
			if err != nil {
				return result, err
			}
			records[on].add(points[on])
		}
		result.Gain = append(result.Gain, points[1]-points[0])
		if plan.OnEnding != nil {
			plan.OnEnding(i + 1)
		}
	}
	return result, nil
}

// notWon picks a random position that White, to move, cannot win.
func notWon(tables *syzygy.Tables, name string, rng *rand.Rand) (chess.Position, syzygy.WDL, error) {
	for {
		pos := quiet(name, rng)
		outcome, ok := tables.WDL(&pos)
		if !ok {
			return pos, outcome, errors.New("the tables for " + name + " are missing")
		}
		if pos.Side() == chess.White && outcome <= syzygy.Draw {
			return pos, outcome, nil
		}
	}
}
