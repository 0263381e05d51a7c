package search

import (
	"hash/fnv"

	"brethren/internal/chess"
	"brethren/internal/game"
)

// A score can depend on more than the position: on the game's earlier positions, and on the fifty-move
// clock. The table key includes whatever the score depends on, so an entry is found only where it
// holds. That makes every entry safe to send to another worker, or to save.
//
//   - Repetitions. While a position that has occurred twice in the game can still be reached, the key
//     includes the set of those positions. With no such position, the history plays no part.
//   - The clock's effect on the evaluation. The key includes a coarse bucket of the clock.
//   - The fifty-move rule. A node whose search could reach the hundredth half-move, did reach it, or
//     read an entry that did, uses its clock key, which includes the exact clock.

// setSalt computes the part of the keys that all nodes share: all the settings that change scores.
func (s *searcher) setSalt() {
	s.salt = saltOf(s.engine.salt, s.draws.score[chess.Black]-game.Draw, s.draws.jitter, s.setup.IgnoreFiftyMoves)
	if s.ending.mopUp != 0 && s.ending.mopUpBase == 0 {
		s.salt ^= lateMopUpSalt
	}
}

// networkSalt keeps different networks' table entries apart.
func networkSalt(evaluator string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte("chess " + evaluator))
	return hash.Sum64()
}

func saltOf(network uint64, contempt, jitter game.Score, ignoreFiftyMoves bool) uint64 {
	terms := uint64(uint32(contempt))<<2 | uint64(jitter)<<1
	if ignoreFiftyMoves {
		terms |= 1
	}
	return chess.Mix(network ^ terms)
}

// KeyChange is the mask that, by XOR, turns a search's table keys under one evaluator into its keys under another.
func KeyChange(setup *game.Setup, from, to string) uint64 {
	salt := func(evaluator string) uint64 {
		return saltOf(networkSalt(evaluator), contemptOf(setup), drawJitter, setup.IgnoreFiftyMoves)
	}
	return salt(from) ^ salt(to)
}

// bucketKey is a position's key with its clock bucket, but without the game's history.
func (s *searcher) bucketKey(pos *chess.Position) uint64 {
	key := pos.Key() ^ s.salt
	if clock := pos.HalfMoves(); clock >= firstClockBucket {
		key ^= chess.Mix(uint64(clock / clockBucket))
	}
	return key
}

// keyAfter is the key of a position that so many moves, none of them null, lead to from the root.
func (s *searcher) keyAfter(pos *chess.Position, plies int) uint64 {
	if pos.HalfMoves() >= plies {
		return s.bucketKey(pos) ^ s.draws.historySalt
	}
	return s.bucketKey(pos)
}

// tableKey is the key of a node whose score does not depend on the fifty-move rule.
func (s *searcher) tableKey(f *frame) uint64 {
	if s.reachesHistory(f) {
		return s.bucketKey(&f.pos) ^ s.draws.historySalt
	}
	return s.bucketKey(&f.pos)
}

// clockKey is the key of a node whose score does.
func (s *searcher) clockKey(f *frame) uint64 {
	return s.tableKey(f) ^ chess.Mix(^uint64(f.pos.HalfMoves()))
}

// reachesHistory reports that the game has a position that has occurred twice, and that no capture, pawn
// move or null move lies between the root and the frame.
func (s *searcher) reachesHistory(f *frame) bool {
	return s.draws.historySalt != 0 && min(f.pos.HalfMoves(), f.sinceNull) >= f.ply
}

// dependOnClock records that the frame's score depends on the fifty-move rule. So do the scores of its
// ancestors, back to the last capture or pawn move.
func (s *searcher) dependOnClock(f *frame) {
	for ; f.ply >= 0 && !f.dependsOnClock; f = f.prev {
		f.dependsOnClock = true
		s.draws.leastKeyedClock = min(s.draws.leastKeyedClock, f.pos.HalfMoves())
		if f.pos.HalfMoves() == 0 {
			return
		}
	}
}
