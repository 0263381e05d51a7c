package search

import (
	"brethren/hashtable"
	"brethren/internal/chess"
	"brethren/internal/game"
)

func (s *searcher) tableKey(f *frame) uint64 { return f.pos.Key() ^ s.salt }

// probe reads the transposition table into the node. After a miss, the node's entry has no bound, move or
// evaluation.
func (s *searcher) probe(n *node) {
	f, entry := n.frame, &n.entry
	key := s.tableKey(f)
	// Keys ignore the fifty-move clock, so scores do not hold where it is running out.
	n.mayCut = n.kind != pvNode && f.pos.HalfMoves() < tableClockLimit
	f.wasPV = n.kind == pvNode
	f.correction = s.history.correction(f) // now, so that its cache misses overlap the table's
	if !s.port.Probe(key, n.requested, entry) {
		entry.Key, entry.Eval, entry.Depth, entry.Bound = key, game.NoScore, hashtable.MinDepth, game.NoBound
		return
	}
	f.wasPV = f.wasPV || entry.PV
	if entry.Move != game.NoMove {
		n.tableMove = f.pos.Check(entry.Move)
	}
	if size := max(entry.Score, -entry.Score); size >= game.MinTableWin {
		if pliesToWin(size) > chess.FiftyMoves-f.pos.HalfMoves() {
			entry.Bound, n.mayCut = game.NoBound, false
		}
		entry.Score = entry.Score.FromTable(f.ply)
	}
}

// pliesToWin is the distance to the mate or tablebase win, given a score in the table's form.
func pliesToWin(win game.Score) int {
	if win.IsMate() {
		return int(game.Mate - win)
	}
	return int(game.TableWin - win)
}

// store keeps a node's result.
func (s *searcher) store(n *node, score game.Score, bound game.Bound, depth game.Depth) {
	if n.ply == 1 && n.kind == pvNode && s.hasDeeperEntry(n, depth) {
		return
	}
	private := s.draws.fromHistory != n.historyDraws
	entry := hashtable.Entry{
		Key: n.entry.Key, Move: game.Move(n.bestMove), Score: score.ToTable(n.ply), Eval: n.rawEval,
		Depth: depth, Bound: bound,
		PV: n.wasPV && (bound != game.Exact || !private), // so that it is not recalled under another history
	}
	s.port.Store(&entry, private)
}

// tableHasMate reports that the table proves a mate, by either side. The PV then goes on beyond the
// horizon: PV nodes take no table cutoffs, so quiescence would lose the mate.
func (s *searcher) tableHasMate(f *frame) bool {
	var entry hashtable.Entry
	return s.port.Probe(s.tableKey(f), 0, &entry) &&
		(entry.Bound&game.Lower != 0 && entry.Score >= game.MinMate ||
			entry.Bound&game.Upper != 0 && entry.Score <= -game.MinMate)
}
