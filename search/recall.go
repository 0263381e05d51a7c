package search

import (
	"slices"

	"brethren/hashtable"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/game/job"
)

// PV nodes take no table cutoffs, so searching a position a second time would still cost half as
// much as the first. But if a root move's entry is as deep as the current iteration, an earlier and
// deeper search stored it. That value is recalled, without a search, until the iterations pass it.

// recalled returns an earlier search's value for the position after a root move, and its depth.
func (s *searcher) recalled(pos *chess.Position, iteration game.Depth) (value job.Value, depth game.Depth, known bool) {
	if recognizable(pos) { // a tablebase entry's depth is not that of a search
		return value, 0, false
	}
	var entry hashtable.Entry
	if !s.port.ProbeAnyDepth(s.keyAfter(pos, 1), iteration, &entry) || entry.Bound != game.Exact || !entry.PV || entry.Depth < iteration ||
		entry.Score.IsDecisive() || !fitsClock(&entry, pos.HalfMoves()) {
		return value, 0, false
	}
	line := s.recallLine(*pos, entry)
	return job.Value{Score: entry.Score, PV: line}, entry.Depth, len(line) > 0
}

// recallLine reads an entry's PV from the table. It returns none if a later search has refuted the line,
// as happens when an analyst steps back from a refutation.
func (s *searcher) recallLine(pos chess.Position, entry hashtable.Entry) (line []game.Move) {
	seen, score := []uint64{s.root.pos.Key()}, entry.Score
	for depth := entry.Depth; depth > 0 && entry.Bound == game.Exact && !slices.Contains(seen, pos.Key()); depth-- {
		m := pos.Check(entry.Move)
		if m == chess.NoMove {
			break
		}
		if s.refuted(&pos, len(seen), m, score, depth) {
			return nil
		}
		line, seen, pos, score = append(line, entry.Move), append(seen, pos.Key()), pos.Play(m), -score
		if !s.port.ProbeAnyDepth(s.keyAfter(&pos, len(seen)), 1, &entry) {
			break
		}
	}
	return line
}

// refuted reports that the table, at a similar depth, shows a move to be clearly better than the
// position's score, or its best move to be clearly worse.
func (s *searcher) refuted(pos *chess.Position, ply int, best chess.Move, score game.Score, depth game.Depth) bool {
	var entry hashtable.Entry
	for _, m := range pos.LegalMoves() {
		if next := pos.Play(m); !s.port.Probe(s.keyAfter(&next, ply+1), 0, &entry) || entry.Depth < max(depth-1, refutingDepth) {
			continue
		}
		if entry.Bound&game.Upper != 0 && -entry.Score > score+refutingMargin ||
			m == best && entry.Bound&game.Lower != 0 && -entry.Score < score-refutingMargin {
			return true
		}
	}
	return false
}

// recallOrder puts first the root move with the deepest recalled value, and among those the best.
func (s *searcher) recallOrder(order []game.Move, iteration game.Depth) []game.Move {
	at, deepest, least := 0, game.Depth(0), game.Infinite
	for i, move := range order {
		pos := s.root.pos.Play(chess.Move(move))
		if value, depth, known := s.recalled(&pos, iteration); known && (depth > deepest || depth == deepest && value.Score < least) {
			at, deepest, least = i, depth, value.Score
		}
	}
	return slices.Concat(order[at:at+1], order[:at], order[at+1:])
}

// recall answers a full-window search of a root move.
func (s *searcher) recall(f *frame, at job.Node) (job.Value, bool) {
	if f.ply != 1 || at.Beta == at.Alpha+1 {
		return job.Value{}, false
	}
	value, _, known := s.recalled(&f.pos, at.Iteration)
	return value, known
}

// hasDeeperEntry reports that a deeper entry for a root move arrived from a shard while the move was being
// searched. It must not be overwritten.
func (s *searcher) hasDeeperEntry(n *node, depth game.Depth) bool {
	var entry hashtable.Entry
	if n.dependsOnClock || !s.port.Probe(n.entry.Key, 0, &entry) || entry.Depth <= depth+deeperEntryPlies {
		return false
	}
	_, _, known := s.recalled(&n.pos, entry.Depth)
	return known
}
