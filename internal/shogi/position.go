package shogi

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"brethren/internal/game"
	"brethren/internal/shogi/board"
	"brethren/internal/shogi/variant"
)

// position is a game.Position. It sets up a board only when it needs the rules.
type position struct {
	variant   *variant.Variant
	placement variant.Placement
	ply       int // 0 at the first player's first move
	moves     func() []game.Move
}

func newPosition(v *variant.Variant, placement variant.Placement, ply int) *position {
	p := &position{variant: v, placement: placement, ply: ply}
	p.moves = sync.OnceValue(func() []game.Move { return p.board().Moves(nil) })
	return p
}

func (p *position) board() *board.Board { return board.New(p.variant, p.placement) }

func (p *position) index(s board.Square) int { return s.Rank()*p.variant.Files + s.File() }

func (p *position) piece(s board.Square) variant.Piece { return p.placement.Pieces[p.index(s)] }

func (p *position) FEN() string { return p.variant.Format(p.placement) }

func (p *position) WhiteToMove() bool { return p.placement.ToMove == variant.White }

func (p *position) MoveNumber() int { return p.ply/2 + 1 }

func (p *position) Moves() []game.Move { return slices.Clone(p.moves()) }

func (p *position) Lost() bool { return !p.variant.HasRoyal(p.placement, p.placement.ToMove) }

func (p *position) Perft(depth int) uint64 { return p.board().Perft(depth) }

func (p *position) Play(m game.Move) game.Position {
	return newPosition(p.variant, p.after(m), p.ply+1)
}

// after returns the placement that a move leaves.
func (p *position) after(m game.Move) variant.Placement {
	from, via, to := board.From(m), board.Via(m), board.To(m)
	pieces, mover := slices.Clone(p.placement.Pieces), p.piece(from)
	if p.captures(m) {
		mover = p.variant.AfterCapture(mover)
	}
	if via != board.NoSquare {
		pieces[p.index(via)] = 0
	}
	pieces[p.index(from)] = 0
	pieces[p.index(to)] = mover
	return variant.Placement{Pieces: pieces, ToMove: p.placement.ToMove.Other()}
}

func (p *position) captures(m game.Move) bool {
	return board.Via(m) != board.NoSquare || board.To(m) != board.From(m) && p.piece(board.To(m)) != 0
}

func (p *position) Diagram() string {
	v, width := p.variant, 1
	for _, piece := range p.placement.Pieces {
		width = max(width, len(v.Code(piece)))
	}
	var text strings.Builder
	for rank := v.Ranks - 1; rank >= 0; rank-- {
		fmt.Fprintf(&text, "%2d", rank+1)
		for _, piece := range p.placement.Pieces[rank*v.Files:][:v.Files] {
			code := "."
			if piece != 0 {
				code = v.Code(piece)
			}
			fmt.Fprintf(&text, " %*s", width, code)
		}
		text.WriteByte('\n')
	}
	text.WriteString("  ")
	for file := range v.Files {
		fmt.Fprintf(&text, " %*c", width, 'a'+file)
	}
	return text.String() + "\n"
}
