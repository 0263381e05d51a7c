package search

import (
	"slices"

	"brethren/hashtable"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/job"
)

// A PV node takes no cutoff from the table, so a position that was searched before
// would cost half as much again. But a root move's entry that is as deep as the
// iteration can only be an earlier search's. Its value then stands, until the
// iterations catch up with it.

// recalled gives such a value for the position after a root move. Keys ignore the
// game's history, so there is none where that could make a draw.
func (s *searcher) recalled(pos *chess.Position, iteration game.Depth) (entry hashtable.Entry, known bool) {
	if len(s.draws.twice) > 0 || pos.HalfMoves()+int(iteration) >= tableClockLimit {
		return entry, false
	}
	known = s.port.Recall(pos.Key()^s.salt, iteration, &entry) && entry.Bound == game.Exact && entry.Depth >= iteration &&
		!entry.Score.IsDecisive() && pos.HalfMoves()+int(entry.Depth) < tableClockLimit
	return entry, known
}

// recallOrder puts first the root move whose recalled value is deepest, or else best.
func (s *searcher) recallOrder(order []game.Move, iteration game.Depth) []game.Move {
	at, best := 0, hashtable.Entry{}
	for i, move := range order {
		pos := s.root.pos.Play(chess.Move(move))
		entry, known := s.recalled(&pos, iteration)
		if known && (entry.Depth > best.Depth || entry.Depth == best.Depth && entry.Score < best.Score) {
			at, best = i, entry
		}
	}
	return slices.Concat(order[at:at+1], order[:at], order[at+1:])
}

// recall answers a full-window search of a root move, with the table's line.
func (s *searcher) recall(f *frame, at job.Node) (job.Value, bool) {
	if f.ply != 1 || at.Beta == at.Alpha+1 {
		return job.Value{}, false
	}
	entry, known := s.recalled(&f.pos, at.Iteration)
	if !known {
		return job.Value{}, false
	}
	value, pos, seen := job.Value{Score: entry.Score}, f.pos, []uint64{s.root.pos.Key()}
	for depth := entry.Depth; depth > 0 && entry.Bound == game.Exact && !slices.Contains(seen, pos.Key()); depth-- {
		m := pos.Check(entry.Move)
		if m == chess.NoMove {
			break
		}
		value.PV, seen, pos = append(value.PV, entry.Move), append(seen, pos.Key()), pos.Play(m)
		if !s.port.Recall(pos.Key()^s.salt, 1, &entry) {
			break
		}
	}
	return value, len(value.PV) > 0
}

// outdone reports that a shard's answer for a root move came in while the move was
// searched, and must not be overwritten.
func (s *searcher) outdone(key uint64, depth game.Depth) bool {
	var entry hashtable.Entry
	return s.port.Probe(key, 0, &entry) && entry.Bound == game.Exact && entry.Depth > depth+outdonePlies && !entry.Score.IsDecisive()
}
