package outcomes

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/lab/endings"
	"brethren/search"
)

// The endings in which the recognizers' gain is measured: Covered have a recognizer, and Trading can
// simplify into one that has.
var (
	Covered = []string{"KPvK", "KRvK", "KBBvK", "KBNvK", "KBPvK", "KNNvK", "KBvKN", "KNNvKB", "KNNvKN"}
	Trading = []string{"KPvKP", "KPPvKP", "KNvKP", "KRvKP", "KRvKB", "KRvKN", "KQvKR", "KBPvKB", "KBPvKN", "KNPvKN", "KRPvKR"}
)

// quiet is a random position with no check, capture or promotion at hand.
func quiet(name string, rng *rand.Rand) chess.Position {
	for {
		pos := endings.Random(name, rng)
		var noisy chess.MoveList
		pos.AddNoisy(&noisy)
		if noisy.Len == 0 && !pos.InCheck() && pos.HasMoves() && !pos.InsufficientMaterial() {
			return pos
		}
	}
}

// Pair is two copies of the engine, with and without recognizers. Neither has tablebases.
type Pair struct{ with, without *own }

// NewPair starts both. Close releases them.
func NewPair(limits game.Limits) (*Pair, error) {
	with, err := newOwn(search.Config{}, limits)
	if err != nil {
		return nil, err
	}
	without, err := newOwn(search.Config{NoRecognizers: true}, limits)
	if err != nil {
		with.Close()
		return nil, err
	}
	return &Pair{with, without}, nil
}

// Close releases the engines.
func (p *Pair) Close() {
	p.with.Close()
	p.without.Close()
}

// Nodes counts the nodes that each engine searches in random positions of a material.
func (p *Pair) Nodes(ctx context.Context, name string, positions int) (with, without uint64, err error) {
	rng := rand.New(rand.NewPCG(2, 5))
	for range positions {
		pos := quiet(name, rng)
		for o, nodes := range map[*own]*uint64{p.with: &with, p.without: &without} {
			_ = o.newGame(ctx) // only a peer's can fail
			result, _, err := o.think(&game.Setup{FEN: pos.FEN()}, o.limits)
			if err != nil {
				return 0, 0, err
			}
			*nodes += result.Nodes
		}
		if ctx.Err() != nil {
			return 0, 0, ctx.Err()
		}
	}
	return with, without, nil
}

// Games plays random positions, cycling through the materials, each from both sides. The sample has
// the recognizers' score in each pair of games.
func (p *Pair) Games(ctx context.Context, names []string, positions int) (Record, Sample, error) {
	rng := rand.New(rand.NewPCG(3, 5))
	var record Record
	var pairs Sample
	for i := range positions {
		start := quiet(names[i%len(names)], rng)
		first, _, err := playOut(ctx, start, p.with, p.without, nil)
		if err != nil {
			return record, pairs, err
		}
		second, _, err := playOut(ctx, start, p.without, p.with, nil)
		if err != nil {
			return record, pairs, err
		}
		record.add(first)
		record.add(1 - second)
		pairs = append(pairs, (first+1-second)/2)
	}
	return record, pairs, nil
}

// Record counts games by their points: losses, draws and wins.
type Record [3]int

func (r *Record) add(points float64) { r[int(2*points)]++ }

func (r Record) String() string { return fmt.Sprintf("+%d =%d -%d", r[2], r[1], r[0]) }

// Sample holds game scores, or differences between them, in points.
type Sample []float64

// String gives the mean in per cent, with its 95% interval.
func (s Sample) String() string {
	mean, variance := stat.MeanVariance(s, nil)
	return fmt.Sprintf("%.1f%% ± %.1f", 100*mean, 100*1.96*math.Sqrt(variance/float64(len(s))))
}
