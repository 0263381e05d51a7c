package board

import (
	"slices"

	"brethren/internal/shogi/variant"
)

// naive is a slow, simple reference move generator. It has no attack map,
// and tells moves apart by the positions that they leave.
type naive struct {
	*variant.Variant
	pieces []variant.Piece
}

type point struct{ x, y int }

var compass = [8]point{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}

func (p point) plus(d point, times int) point { return point{p.x + d.x*times, p.y + d.y*times} }

func (n naive) inside(p point) bool { return p.x >= 0 && p.x < n.Files && p.y >= 0 && p.y < n.Ranks }

func (n naive) at(p point) *variant.Piece { return &n.pieces[p.y*n.Files+p.x] }

func (n naive) squares(side variant.Side) (points []point) {
	for i, piece := range n.pieces {
		if piece != 0 && piece.Side() == side {
			points = append(points, point{i % n.Files, i / n.Files})
		}
	}
	return points
}

// ray lists the squares of a slide, up to and with the first piece.
func (n naive) ray(from, d point, reach int) (points []point) {
	for p := from.plus(d, 1); len(points) < reach && n.inside(p); p = p.plus(d, 1) {
		points = append(points, p)
		if *n.at(p) != 0 {
			break
		}
	}
	return points
}

// reached lists where a piece gets in one leg or by a hook, whatever stands there.
func (n naive) reached(from point) (points []point) {
	kind, sign := n.Kind(*n.at(from)), 1-2*int(n.at(from).Side())
	for i, d := range compass {
		d = point{}.plus(d, sign)
		points = append(points, n.ray(from, d, int(kind.Reach[i]))...)
		if kind.Jumps>>i&1 != 0 {
			points = append(points, from.plus(d, 2))
		}
		if kind.Hook == variant.OrthogonalHook && i%2 == 0 || kind.Hook == variant.DiagonalHook && i%2 == 1 {
			for _, knee := range n.ray(from, d, variant.MaxSize) {
				points = append(points, knee)
				if *n.at(knee) == 0 {
					points = append(points, n.ray(knee, point{d.y, -d.x}, variant.MaxSize)...)
					points = append(points, n.ray(knee, point{-d.y, d.x}, variant.MaxSize)...)
				}
			}
		}
	}
	if kind.Knight {
		points = append(points, from.plus(point{1, 2}, sign), from.plus(point{-1, 2}, sign))
	}
	for i := 0; kind.Lion && i < 25; i++ {
		points = append(points, point{from.x + i%5 - 2, from.y + i/5 - 2})
	}
	for i := 0; kind.Anywhere && i < len(n.pieces); i++ {
		points = append(points, point{i % n.Files, i / n.Files})
	}
	return slices.DeleteFunc(points, func(p point) bool { return !n.inside(p) || p == from })
}

// walk moves a piece over the points, and fails if it meets a friend.
func (n naive) walk(from point, path ...point) (naive, bool) {
	next, mover := naive{n.Variant, slices.Clone(n.pieces)}, *n.at(from)
	*next.at(from) = 0
	for _, p := range path {
		if !n.inside(p) || *next.at(p) != 0 && next.at(p).Side() == mover.Side() {
			return next, false
		}
		if *next.at(p) != 0 {
			mover, *next.at(p) = n.AfterCapture(mover), 0
		}
	}
	*next.at(path[len(path)-1]) = mover
	return next, true
}

func (n naive) protects(side variant.Side, p point) bool {
	return slices.ContainsFunc(n.squares(side), func(from point) bool {
		return !n.Kind(*n.at(from)).Anywhere && slices.Contains(n.reached(from), p)
	})
}

// successors returns the digests of the positions that a side can move to.
func (n naive) successors(side variant.Side) map[uint64]bool {
	set := map[uint64]bool{}
	for _, from := range n.squares(side) {
		kind := n.Kind(*n.at(from))
		for _, to := range n.reached(from) {
			if next, ok := n.walk(from, to); ok && (!kind.Anywhere || *n.at(to) == 0 || !next.protects(side.Other(), to)) {
				set[digest(next.pieces)] = true
			}
		}
		for i := 0; kind.Lion && i < 64; i++ {
			via := from.plus(compass[i/8], 1)
			if next, ok := n.walk(from, via, via.plus(compass[i%8], 1)); ok {
				set[digest(next.pieces)] = true
			}
		}
	}
	return set
}

func digest(pieces []variant.Piece) (sum uint64) {
	for _, piece := range pieces {
		sum = (sum^sum>>29)*0x100000001b3 + uint64(piece) + 1
	}
	return sum
}
