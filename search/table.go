package search

import (
	"brethren/hashtable"
	"brethren/internal/chess"
	"brethren/internal/game"
)

// probe reads the transposition table into the node.
func (s *searcher) probe(n *node) {
	f, entry := n.frame, &n.entry
	f.correction = s.history.correction(f) // now, so that its cache misses overlap the table's
	s.find(f, n.requested, entry)
	f.wasPV = n.kind == pvNode || entry.PV
	if entry.Move != game.NoMove {
		n.tableMove = f.pos.Check(entry.Move)
	}
	entry.Score = entry.Score.FromTable(f.ply)
}

// find fills in the entry for a frame that is to be searched to depth, under the key that the frame
// should use. An entry that was stored for another clock or history gives its move and evaluation, but
// no bound.
func (s *searcher) find(f *frame, depth game.Depth, entry *hashtable.Entry) {
	clock := f.pos.HalfMoves()
	if clock+int(depth) >= clockKeyReach {
		s.dependOnClock(f)
	}
	// Only the key that the frame is likely to use is worth a request to its shard.
	clockKeyDepth, tableKeyDepth := game.Depth(0), depth
	if f.dependsOnClock {
		clockKeyDepth, tableKeyDepth = depth, 0
	}
	if clock >= s.draws.leastKeyedClock && s.port.Probe(s.clockKey(f), clockKeyDepth, entry) {
		s.dependOnClock(f)
		return
	}
	key := s.tableKey(f)
	found := s.port.Probe(key, tableKeyDepth, entry)
	if found && !fitsClock(entry, clock) {
		s.dependOnClock(f)
	}
	if found && !f.dependsOnClock {
		return
	}
	if !found && (depth == 0 || !s.findRelated(f, key, entry)) {
		*entry = hashtable.Entry{Eval: game.NoScore}
	}
	if f.dependsOnClock {
		key = s.clockKey(f)
	}
	entry.Key, entry.Depth, entry.Bound = key, hashtable.MinDepth, game.NoBound
}

// findRelated looks for the frame's position without the game's history, and then with a low clock too.
func (s *searcher) findRelated(f *frame, missed uint64, entry *hashtable.Entry) bool {
	bucket, plain := s.bucketKey(&f.pos), f.pos.Key()^s.salt
	return bucket != missed && s.port.Probe(bucket, 0, entry) || plain != bucket && s.port.Probe(plain, 0, entry)
}

// fitsClock reports that the search behind an entry, which may have had a lower clock, would have ended
// before the fifty moves do.
func fitsClock(entry *hashtable.Entry, clock int) bool {
	switch size := max(entry.Score, -entry.Score); {
	case entry.Bound == game.NoBound:
		return true
	case size.IsMate():
		return clock+int(game.Mate-size) <= chess.FiftyMoves
	case size == game.TableWin:
		return clock == 0 // this position's own WDL
	case size >= game.MinTableWin:
		return clock+int(game.TableWin-size) <= chess.FiftyMoves
	}
	return clock+int(entry.Depth) < clockKeyReach
}

// store keeps a node's result.
func (s *searcher) store(n *node, score game.Score, bound game.Bound, depth game.Depth) {
	if n.ply == 1 && n.kind == pvNode && s.hasDeeperEntry(n, depth) {
		return
	}
	entry := hashtable.Entry{
		Key: n.entry.Key, Move: game.Move(n.bestMove), Score: score.ToTable(n.ply), Eval: n.rawEval,
		Depth: depth, Bound: bound, PV: n.wasPV,
	}
	if n.dependsOnClock {
		entry.Key = s.clockKey(n.frame)
	}
	if entry.Move == game.NoMove && entry.Key != n.pos.Key()^s.salt {
		entry.Move = game.Move(n.tableMove) // it may have been found under another key
	}
	s.port.Store(&entry)
}

// tableHasMate reports that the table proves a mate, by either side. The PV then goes on beyond the
// horizon: PV nodes take no table cutoffs, so quiescence would lose the mate.
func (s *searcher) tableHasMate(f *frame) bool {
	var entry hashtable.Entry
	s.find(f, 0, &entry)
	return entry.Bound&game.Lower != 0 && entry.Score >= game.MinMate ||
		entry.Bound&game.Upper != 0 && entry.Score <= -game.MinMate
}
