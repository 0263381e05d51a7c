package search

import (
	"slices"

	"brethren/internal/chess"
	"brethren/internal/chess/syzygy"
	"brethren/internal/game"
)

// piecesToProbe is the most pieces with which the tree probes the tablebases. It is zero where DTZ already
// selects the root's moves: every line would get the same score, and the search is of more use looking for
// the mate.
func (s *searcher) piecesToProbe() int {
	tables := s.engine.endgames.tables
	if dtz, ok := tables.DTZ(&s.root.pos); ok && dtz != 0 {
		return 0
	}
	return tables.MaxPieces()
}

// probeTables probes WDL, only just after a capture or pawn move, because the files assume a fifty-move
// clock of zero. A win is a lower bound, since it may be a mate.
func (s *searcher) probeTables(pos *chess.Position, ply int, depth game.Depth) (game.Score, game.Bound) {
	pieces := pos.Occupied().Count()
	if pieces > s.ending.tablePieces || pos.HalfMoves() != 0 || pieces == s.ending.tablePieces && depth < s.setup.TablebaseDepth {
		return 0, game.NoBound
	}
	outcome, ok := s.engine.endgames.tables.WDL(pos)
	if !ok {
		return 0, game.NoBound
	}
	s.thread.TablebaseHits++
	return s.tableScore(pos, outcome, ply)
}

// tableScore is the score of a tablebase outcome at the given distance from the root. A cursed win scores
// slightly above a draw, since the opponent may err.
func (s *searcher) tableScore(pos *chess.Position, outcome syzygy.WDL, plies int) (game.Score, game.Bound) {
	win := max(game.TableWin-game.Score(plies), game.MinTableWin+game.MaxPly)
	switch {
	case outcome == syzygy.Win || outcome == syzygy.CursedWin && s.setup.IgnoreFiftyMoves:
		return win, game.Lower
	case outcome == syzygy.Loss || outcome == syzygy.BlessedLoss && s.setup.IgnoreFiftyMoves:
		return -win, game.Upper
	}
	return s.drawScore(pos) + 2*s.draws.jitter*game.Score(outcome), game.Exact
}

// rankRoot uses the tablebases to drop the root moves that spoil the outcome, and to bound the root's
// value.
func (s *searcher) rankRoot(order []game.Move) (kept []game.Move, floor, ceiling game.Score) {
	tables := s.engine.endgames.tables
	floor, ceiling = -game.Infinite, game.Infinite
	if !tables.Covers(&s.root.pos) {
		return order, floor, ceiling
	}
	moves := make([]chess.Move, len(order))
	for i, move := range order {
		moves[i] = chess.Move(move)
	}
	verdict, ok := tables.Best(&chess.Game{Position: s.root.pos, Earlier: s.game.Earlier}, moves, s.setup.IgnoreFiftyMoves)
	if !ok {
		return order, floor, ceiling
	}
	s.thread.TablebaseHits += uint64(len(order))
	kept = slices.DeleteFunc(slices.Clone(order), func(move game.Move) bool { return !slices.Contains(verdict.Moves, chess.Move(move)) })
	score, bound := s.tableScore(&s.root.pos, verdict.Outcome, verdict.Plies)
	if bound != game.Exact && verdict.Plies == 0 && s.root.pos.HalfMoves() > 0 {
		return kept, floor, ceiling // without DTZ, the clock may have spoilt the win
	}
	if bound&game.Lower != 0 {
		floor = score
	}
	if bound&game.Upper != 0 {
		ceiling = score
	}
	return kept, floor, ceiling
}
