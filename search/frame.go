package search

import (
	"brethren/internal/chess"
	"brethren/internal/game"
)

// framesBefore blank frames precede the root, so that a node can read its ancestors without checking its
// ply.
const framesBefore = 4

// frame is one ply of the search stack: a node's scratch space, and what its parent and children read of
// it. The search is copy-make, so no move is ever unmade.
type frame struct {
	prev, next *frame
	ply        int
	pos        chess.Position

	sinceNull  int        // plies since a null move, or since the root
	recent     [4]pieceTo // the moves that led here, the last first
	eval       game.Score // static and corrected; NoScore in check
	correction game.Score // the correction histories' part of eval
	wasPV      bool       // the position is or has been on a principal variation
	desperado  bool       // the side to move stands worse, and hasDesperado
	killer     chess.Move
	cutoffs    int // beta cutoffs by this node and its elder brothers and cousins

	dependsOnClock bool // the score depends on the fifty-move rule: see keys.go

	// The move being searched. move is NoMove for a null move, and number is 0 outside a move loop.
	move             chess.Move
	number           int
	reduction        game.Depth
	doubleExtensions int // on the path from the root, including this move's

	threats      chess.Threats
	checkSquares [8]chess.Bitboard
	picker       picker

	// The moves that did not beat alpha, which get a history penalty.
	failedQuiets, failedNoisy [32]chess.Move

	pvLength int
	pv       [game.MaxPly + 1]chess.Move
}

func (s *searcher) linkFrames() {
	for i := range s.frames {
		f := &s.frames[i]
		f.ply, f.eval = i-framesBefore, game.NoScore
		f.prev, f.next = &s.frames[max(i-1, 0)], &s.frames[min(i+1, len(s.frames)-1)]
	}
	s.root = &s.frames[framesBefore]
}

// play makes a legal move into the next frame, and counts that node. An undo must follow.
func (s *searcher) play(f *frame, m chess.Move) {
	plain := f.pos.KeyAfter(m) ^ s.salt
	s.port.Prefetch(plain)
	s.advance(f, m)
	if key := s.tableKey(f.next); key != plain {
		s.port.Prefetch(key)
	}
	s.thread.Visit()
}

// advance is play without counting a node.
func (s *searcher) advance(f *frame, m chess.Move) {
	next := f.next
	s.evaluator.Push(&f.pos, m)
	f.pos.Make(m, &next.pos)
	f.move = m
	next.sinceNull, next.dependsOnClock = f.sinceNull+1, false
	next.recent = [4]pieceTo{pieceToOf(&f.pos, m), f.recent[0], f.recent[1], f.recent[2]}
}

// undo ends the latest play.
func (s *searcher) undo() { s.evaluator.Pop() }

// playNull makes a null move into the next frame. It needs no undo.
func (s *searcher) playNull(f *frame) {
	next := f.next
	f.pos.MakeNull(&next.pos)
	f.move = chess.NoMove
	next.sinceNull, next.dependsOnClock = 0, false
	s.port.Prefetch(s.tableKey(next))
	next.recent = [4]pieceTo{noPieceTo, f.recent[0], f.recent[1], f.recent[2]}
	s.thread.Visit()
}

// findThreats computes the attacked squares and the checking squares, for move ordering and pruning.
func (f *frame) findThreats() {
	f.threats = f.pos.Threats()
	f.pos.CheckSquares(&f.checkSquares)
}

// checks reports whether the moving piece gives a direct check. Call findThreats first.
func (f *frame) checks(m chess.Move) bool {
	return f.checkSquares[f.pos.At(m.From()).Kind()].Has(m.To())
}

// extendPV sets the frame's PV to m, followed by the next frame's PV.
func (f *frame) extendPV(m chess.Move) {
	f.pv[0] = m
	f.pvLength = 1 + copy(f.pv[1:], f.next.pv[:f.next.pvLength])
}

// improving reports that the evaluation has risen since this side's last attempt.
func (f *frame) improving() bool {
	earlier := f.prev.prev.eval
	if earlier == game.NoScore {
		earlier = f.prev.prev.prev.prev.eval
	}
	return f.eval != game.NoScore && (earlier == game.NoScore || f.eval > earlier)
}
