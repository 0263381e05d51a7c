package shogi

import (
	"math/rand/v2"

	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/shogi/board"
	"brethren/internal/shogi/search"
	"brethren/internal/shogi/variant"
)

// Names lists the built-in variants.
func Names() []string { return variant.Names() }

// NewEngine returns the search, which plays whichever variant a root names.
func NewEngine() job.Engine { return search.Engine{} }

// Open returns the position after a set-up's moves. An empty FEN is the start position. If the set-up
// has a Definition, its Variant is ignored.
func Open(setup *game.Setup) (game.Position, error) {
	b, err := board.Open(setup)
	if err != nil {
		return nil, err
	}
	firstMover := b.ToMove() ^ variant.Side(b.Ply()%2)
	return newPosition(b.Variant(), b.Placement(), b.Ply()+int(firstMover)), nil
}

// Middlegames returns benchmark positions of a set-up's variant, in which the armies are in contact
// and the hook movers are in the open. The same seed gives the same positions.
func Middlegames(setup *game.Setup, count int, seed uint64) ([]string, error) {
	v, err := variant.Of(setup)
	if err != nil {
		return nil, err
	}
	positions := make([]string, count)
	for i := range positions {
		positions[i] = v.Format(board.Middlegame(v, rand.New(rand.NewPCG(seed, uint64(i)))))
	}
	return positions, nil
}

// Layout is what a front end needs to draw a variant's board.
type Layout struct {
	Name         string
	Files, Ranks int
	// Pieces has the name for each of the first player's codes, such as "+Ln".
	Pieces map[string]string
}

// Describe returns the layout of a set-up's variant.
func Describe(setup *game.Setup) (Layout, error) {
	v, err := variant.Of(setup)
	if err != nil {
		return Layout{}, err
	}
	layout := Layout{Name: v.Name, Files: v.Files, Ranks: v.Ranks, Pieces: map[string]string{}}
	for _, kind := range v.Kinds[1:] {
		layout.Pieces[kind.Code] = kind.Name
	}
	return layout, nil
}
