package search

import (
	"log/slog"

	"brethren/internal/chess/nnue"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
)

// Config configures an Engine. The zero Config works.
type Config struct {
	// EvalFile is a network to use instead of the built-in one.
	EvalFile string
	// SyzygyPath lists folders of tablebases, separated as in PATH.
	SyzygyPath string
	// NoRecognizers turns the interior-node recognizers off, to measure what they gain.
	NoRecognizers bool
	// Logger gets warnings about tablebases that cannot be read. Nil discards them.
	Logger *slog.Logger
}

// Engine holds what a worker's threads share, and makes their searchers.
type Engine struct {
	network  *nnue.Network
	endgames endgames
	salt     uint64 // see networkSalt
}

// New loads the network and opens the tablebases. Close releases them.
func New(config Config) (*Engine, error) {
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	network, err := loadNetwork(config.EvalFile)
	if err != nil {
		return nil, err
	}
	return &Engine{network: network, endgames: openEndgames(config), salt: networkSalt(network.ID())}, nil
}

func loadNetwork(path string) (*nnue.Network, error) {
	if path == "" {
		return nnue.Default(), nil
	}
	return nnue.Load(path)
}

// Close releases the tablebases. No searcher may run afterwards.
func (e *Engine) Close() { e.endgames.close() }

// Evaluator names the network by its hash.
func (e *Engine) Evaluator() string { return e.network.ID() }

// TablebasePieces is the number of pieces in the largest tablebases, or zero.
func (e *Engine) TablebasePieces() int { return e.endgames.tables.MaxPieces() }

// NewSearcher returns the state of one thread.
func (e *Engine) NewSearcher(thread *share.Thread) job.Searcher {
	s := &searcher{engine: e, thread: thread, port: thread.Port, evaluator: nnue.NewEvaluator(e.network)}
	s.linkFrames()
	thread.OnHistory = s.history.apply
	return s
}
