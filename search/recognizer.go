package search

import (
	"brethren/internal/chess"
	"brethren/internal/chess/recognize"
	"brethren/internal/chess/syzygy"
	"brethren/internal/game"
)

// knowledge is what an Engine knows of endings.
type knowledge struct {
	recognizers bool
	tables      *syzygy.Tables
}

func openKnowledge(config Config) knowledge {
	return knowledge{recognizers: !config.NoRecognizers, tables: syzygy.Open(config.SyzygyPath, config.Logger)}
}

func (k knowledge) close() { _ = k.tables.Close() } // unmapping read-only files loses nothing

// rootEnding is what the root's own material changes about the search.
type rootEnding struct {
	// mopUp is the root's material, if that is a recognised win. Such positions
	// are searched for their mate, on the recognizer's guide: as bounds, their
	// scores would promise progress that no move has to make.
	mopUp chess.Material
	// mopUpBase lifts the guide into the band of wins, while the clock allows.
	mopUpBase game.Score
	// tableMen is the most men with which the tree is probed.
	tableMen int
}

// lateMopUpSalt keeps scores in the band of wins apart from those that the
// fifty-move clock has put in doubt. Any number would do.
const lateMopUpSalt = 0x6d6f702d7570

// learnRoot is told of each new root, which is in s.root.
func (s *searcher) learnRoot(*game.Setup) {
	pos := &s.root.pos
	s.ending = rootEnding{tableMen: s.menToProbe()}
	if guide, _ := recognize.Guide(pos); guide == game.Draw || !s.engine.knowledge.recognizers {
		return
	}
	s.ending.mopUp = pos.Material()
	if recognize.InTime(pos) {
		s.ending.mopUpBase = game.KnownWin
	} else {
		s.salt ^= lateMopUpSalt
	}
}

// recognizable is the cheap test that guards recognize and correctEval.
func recognizable(pos *chess.Position) bool {
	return pos.Occupied().Count() <= syzygy.MaxMen || !pos.ByColor(chess.White).Several() || !pos.ByColor(chess.Black).Several()
}

// recognize answers like a table entry, and says whether that is worth storing:
// only the tablebases' answers are. They come after the recognizers' draws.
func (s *searcher) recognize(pos *chess.Position, ply int, depth game.Depth) (score game.Score, bound game.Bound, store bool) {
	var answer recognize.Answer
	if s.engine.knowledge.recognizers {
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

// correctEval brings a static evaluation into line with what is known.
func (s *searcher) correctEval(pos *chess.Position, eval game.Score) game.Score {
	guide, ok := recognize.Guide(pos)
	switch {
	case !ok || !s.engine.knowledge.recognizers:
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
