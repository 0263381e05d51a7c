package variants

import (
	"errors"

	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
	"brethren/search"
)

// AllGames is the job.Engine that searches whichever game a root belongs to.
type AllGames struct{ engines map[*Game]job.Engine }

// NewEngine loads the network and tablebases that config names. Close releases them.
func NewEngine(config search.Config) (*AllGames, error) {
	e := &AllGames{map[*Game]job.Engine{}}
	for _, g := range games {
		engine, err := g.newEngine(config)
		if err != nil {
			e.Close()
			return nil, err
		}
		e.engines[g] = engine
	}
	return e, nil
}

// Close releases the tablebases. No searcher may run afterwards.
func (e *AllGames) Close() {
	for _, engine := range e.engines {
		if closer, ok := engine.(interface{ Close() }); ok {
			closer.Close()
		}
	}
}

// Evaluator names the chess network, the one evaluation that users can change.
func (e *AllGames) Evaluator() string { return e.engines[games[0]].Evaluator() }

// TablebasePieces implements job.Tablebases.
func (e *AllGames) TablebasePieces() (most int) {
	for _, engine := range e.engines {
		if tablebases, ok := engine.(job.Tablebases); ok {
			most = max(most, tablebases.TablebasePieces())
		}
	}
	return most
}

// NewSearcher implements job.Engine.
func (e *AllGames) NewSearcher(thread *share.Thread) job.Searcher {
	first := e.engines[games[0]].NewSearcher(thread)
	return &searcher{Searcher: first, byGame: map[*Game]job.Searcher{games[0]: first}, engine: e, thread: thread}
}

// searcher embeds the searcher of the current root's game.
type searcher struct {
	job.Searcher
	byGame map[*Game]job.Searcher // all but the default are made when first needed
	engine *AllGames
	thread *share.Thread
}

func (s *searcher) SetRoot(setup *game.Setup) error {
	g, err := Find(setup.Variant, setup.Definition)
	if err != nil {
		return err
	}
	if s.byGame[g] == nil {
		s.byGame[g] = s.engine.engines[g].NewSearcher(s.thread)
	}
	s.Searcher = s.byGame[g]
	return s.Searcher.SetRoot(setup)
}

func (s *searcher) Forget() {
	for _, searcher := range s.byGame {
		searcher.Forget()
	}
}

func (s *searcher) Study(question []byte) ([]byte, error) {
	if studier, ok := s.Searcher.(job.Studier); ok {
		return studier.Study(question)
	}
	return nil, errors.New("this game has no swindles")
}
