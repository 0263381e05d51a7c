package search

import (
	"brethren/internal/chess"
	"brethren/internal/chess/recognize"
	"brethren/internal/chess/syzygy"
	"brethren/internal/game"
)

// endgames holds an Engine's recognizer setting and tablebases.
type endgames struct {
	recognizers bool
	tables      *syzygy.Tables
}

func openEndgames(config Config) endgames {
	return endgames{recognizers: !config.NoRecognizers, tables: syzygy.Open(config.SyzygyPath, config.Logger)}
}

func (k endgames) close() { _ = k.tables.Close() } // unmapping read-only files loses nothing

// rootEnding is what the root's own material changes about the search.
type rootEnding struct {
	// mopUp is the root's material, if that is a recognised win. Positions with this material are searched
	// on to the mate, with recognize.Guide as their evaluation. If the recognizer settled them, every move
	// would win and none would have to make progress.
	mopUp chess.Material
	// mopUpBase is added to that evaluation. It is game.KnownWin if the fifty-move clock leaves time to
	// mate.
	mopUpBase game.Score
	// tablePieces is the most pieces with which the tree probes the tablebases.
	tablePieces int
}

// lateMopUpSalt keeps table entries made with mopUpBase apart from those made without. Any number would
// do.
const lateMopUpSalt = 0x6d6f702d7570

// setRootEnding sets s.ending for the position in s.root.
func (s *searcher) setRootEnding() {
	pos := &s.root.pos
	s.ending = rootEnding{tablePieces: s.piecesToProbe()}
	if guide, _ := recognize.Guide(pos); guide == game.Draw || !s.engine.endgames.recognizers {
		return
	}
	s.ending.mopUp = pos.Material()
	if recognize.InTime(pos) {
		s.ending.mopUpBase = game.KnownWin
	}
}

// recognizable is the cheap test that guards recognize and correctEval.
func recognizable(pos *chess.Position) bool {
	return pos.Occupied().Count() <= syzygy.MaxPieces || !pos.ByColor(chess.White).Several() || !pos.ByColor(chess.Black).Several()
}

// recognize returns a score and a bound, like a table entry. It tries the recognizers' draws, then the
// tablebases, then the recognizers' other answers. Only a tablebase probe costs enough to be worth
// storing.
func (s *searcher) recognize(pos *chess.Position, ply int, depth game.Depth) (score game.Score, bound game.Bound, store bool) {
	var answer recognize.Answer
	if s.engine.endgames.recognizers {
		answer = recognize.Probe(pos)
	}
	if answer.Bound == game.Exact || pos.InsufficientMaterial() {
		return s.drawScore(pos), game.Exact, false
	}
	score, bound = s.probeTables(pos, ply, depth)
	if bound != game.NoBound {
		return score, bound, true
	}
	if answer.Score == game.Draw || pos.Material() == s.ending.mopUp {
		return s.drawScore(pos), answer.Bound, false
	}
	return answer.Score, answer.Bound, false
}

// correctEval replaces a static evaluation where a recognizer knows better.
func (s *searcher) correctEval(pos *chess.Position, eval game.Score) game.Score {
	guide, ok := recognize.Guide(pos)
	switch {
	case !ok || !s.engine.endgames.recognizers:
		return eval
	case guide == game.Draw:
		return s.drawScore(pos)
	case pos.Material() != s.ending.mopUp:
		if answer := recognize.Probe(pos); answer.Score != game.Draw {
			return answer.Score
		}
		return guide
	case guide > game.Draw:
		return guide + s.ending.mopUpBase
	}
	return guide - s.ending.mopUpBase
}
