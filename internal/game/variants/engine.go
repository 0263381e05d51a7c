package variants

import (
	"errors"

	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
	"brethren/internal/shogi"
	"brethren/search"
)

// AllGames searches whichever game a root belongs to.
type AllGames struct {
	chess *search.Engine
	shogi job.Engine
}

// NewEngine loads what the configuration names. Close releases it.
func NewEngine(config search.Config) (*AllGames, error) {
	chess, err := search.New(config)
	if err != nil {
		return nil, err
	}
	return &AllGames{chess, shogi.NewEngine()}, nil
}

// Close releases the tablebases. No searcher may run afterwards.
func (e *AllGames) Close() { e.chess.Close() }

// Evaluator names the chess network, the one evaluation that users can change.
func (e *AllGames) Evaluator() string { return e.chess.Evaluator() }

// NewSearcher implements job.Engine.
func (e *AllGames) NewSearcher(host *share.Thread) job.Searcher {
	chess := e.chess.NewSearcher(host)
	return &searcher{Searcher: chess, chess: chess, engine: e, host: host}
}

// searcher embeds the searcher of the present root's game.
type searcher struct {
	job.Searcher
	chess, shogi job.Searcher // the second is made when first needed
	engine       *AllGames
	host         *share.Thread
}

func (s *searcher) SetRoot(setup *game.Setup) error {
	s.Searcher = s.chess
	if !isChess(setup) {
		if s.shogi == nil {
			s.shogi = s.engine.shogi.NewSearcher(s.host)
		}
		s.Searcher = s.shogi
	}
	return s.Searcher.SetRoot(setup)
}

func (s *searcher) Forget() {
	s.chess.Forget()
	if s.shogi != nil {
		s.shogi.Forget()
	}
}

func (s *searcher) Study(question []byte) ([]byte, error) {
	if studier, ok := s.Searcher.(job.Studier); ok {
		return studier.Study(question)
	}
	return nil, errors.New("this game has no swindles")
}
