package delegate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"brethren/internal/api"
	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
	"brethren/internal/game/variants"
	"brethren/internal/parallel/split"
	"brethren/worker"
)

// Delegate is a worker.Delegate. It runs one search at a time.
type Delegate struct {
	config Config
	name   string

	stale              atomic.Bool // the engine's table must be cleared before the next search
	ignoresSearchMoves atomic.Bool

	mu           sync.Mutex         // held during a search
	process      *uciclient.Process // nil after a crash
	ignoresNodes bool
}

// Start runs the engine, so that a wrong path or option shows at once.
func Start(ctx context.Context, config Config) (*Delegate, error) {
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	config.Patience = cmp.Or(config.Patience, defaultPatience)
	process, err := launch(ctx, config)
	if err != nil {
		return nil, err
	}
	return &Delegate{config: config, name: api.Printable(fmt.Sprintf("%.100s", process.Name())), process: process}, nil
}

// hashBesideEngine is the most that a worker's own table takes where another engine gets its size.
const hashBesideEngine = 64 << 20

// Attach starts the engine with a worker's threads and table size, and makes it that worker's delegate.
// Close it after the worker.
func Attach(ctx context.Context, to *worker.Config, config Config) (*Delegate, error) {
	config.Threads, config.Hash = to.Threads, to.Hash
	engine, err := Start(ctx, config)
	if err != nil {
		return nil, err
	}
	to.Delegate, to.Hash = engine, min(to.Hash, hashBesideEngine)
	return engine, nil
}

// Name is what the engine calls itself.
func (e *Delegate) Name() string { return e.name }

// Program is the name of the engine's file, without its folder or .exe.
func (e *Delegate) Program() string { return strings.TrimSuffix(filepath.Base(e.config.Path), ".exe") }

// Takes reports whether the game is chess.
func (e *Delegate) Takes(setup *game.Setup) bool {
	return variants.IsChess(api.Position{Variant: setup.Variant, Definition: setup.Definition})
}

// IgnoresSearchMoves reports that the engine has been seen to search moves that it was not given.
func (e *Delegate) IgnoresSearchMoves() bool { return e.ignoresSearchMoves.Load() }

// Forget clears the engine's table: now if it is idle, and otherwise before its next search.
func (e *Delegate) Forget() {
	e.stale.Store(true)
	if e.mu.TryLock() {
		defer e.mu.Unlock()
		if e.ready(context.Background()) != nil {
			e.closeProcess() // the next search tries again, and reports the error
		}
	}
}

// Close waits for any search to return, and ends the engine's process.
func (e *Delegate) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closeProcess()
}

func (e *Delegate) closeProcess() {
	if e.process != nil {
		e.process.Close()
		e.process = nil
	}
}

// ready starts the engine again if it has crashed, and clears its table if that is due. A cancelled search
// does not interrupt this, since the next would need it too.
func (e *Delegate) ready(ctx context.Context) (err error) {
	ctx = context.WithoutCancel(ctx)
	stale := e.stale.Swap(false)
	if e.process == nil {
		e.process, err = launch(ctx, e.config)
	} else if stale {
		err = e.process.NewGame(ctx)
	}
	return err
}

// Search returns the engine's lines at the task's limits, or when the context ends. observe may be nil. An
// engine that crashes or hangs is restarted, unless it has got no deeper since the last time.
func (e *Delegate) Search(ctx context.Context, task split.Task, observe func(split.EngineUpdate)) (split.Iteration, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	s, err := newSearch(e, task, observe)
	if err != nil {
		return split.Iteration{}, err
	}
	for failedAt := game.Depth(-1); !s.over && ctx.Err() == nil; {
		err := e.ready(ctx)
		if err == nil {
			err = s.run(ctx)
		}
		if errors.Is(err, uciclient.ErrCrashed) || errors.Is(err, uciclient.ErrTimeout) {
			e.closeProcess()
			if s.over || s.best.Depth > failedAt {
				s.warn(fmt.Sprintf("restarting %s: %v", e.name, err))
				failedAt, err = s.best.Depth, nil
				s.patience = retryPatience * e.config.Patience
			}
		}
		if err != nil {
			return s.iteration(), fmt.Errorf("%s: %w", e.name, err)
		}
	}
	if len(s.best.Lines) == 0 {
		return s.iteration(), fmt.Errorf("%s: %w", e.name, cmp.Or(ctx.Err(), errNoScore))
	}
	return s.iteration(), nil
}
