package tune

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"brethren/internal/chess"
	"brethren/internal/engines/uciclient"
	"brethren/internal/lab/match"
	"brethren/internal/outfile"
)

// Usual are the constants that matter most, which a run tunes unless it names others.
var Usual = []string{
	"reverseFutilityMargin", "reverseFutilityImproving", "futilityBase", "futilityMargin", "nullSurplus", "probCutMargin",
	"historyPruningMargin", "quietExchangeMargin", "noisyExchangeMargin", "deltaMargin", "singularMargin", "doubleMargin",
	"reductionBase", "reductionSlope", "reduceCut", "reduceNotImproving", "reduceWasPV", "historyPerPly",
	"rewardSlope", "penaltySlope", "correctionPerCentipawn", "aspirationWidth",
}

// usualPerturbation is the share of its start by which a value is perturbed, unless the run says otherwise.
const usualPerturbation = 0.2

// Config describes a run.
type Config struct {
	File        string      // keeps the State
	Source      string      // the folder of Brethren's source
	Parameters  []Parameter // with a Name, and a Perturbation or zero
	Games       int
	Rate        float64
	Concurrency int
	Book        []chess.Position // none: random openings
	Limits      match.Limits
	Options     []uciclient.Option // for both engines
	Seed        uint64

	// OnPair is called after each pair of games. Calls never overlap.
	OnPair func(*State)
}

// Run plays games until the run is done or the context ends, which loses only the games in progress. It
// resumes from the file if there is one.
func Run(ctx context.Context, config Config) (*State, error) {
	if config.Games < 2 || config.Games%2 != 0 || config.Concurrency < 1 || !(config.Rate > 0 && config.Rate <= 1) {
		return nil, errors.New("give an even number of games, a concurrency of at least 1, and a rate above 0 and at most 1")
	}
	if config.Limits == (match.Limits{}) {
		return nil, errors.New("give a time control or nodes")
	}
	dir, err := os.MkdirTemp("", "brethren-tune-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	program, err := build(ctx, config.Source, dir, config.Parameters)
	if err != nil {
		return nil, err
	}
	return play(ctx, config, program)
}

// play is Run, once the tunable engine is built.
func play(ctx context.Context, config Config, program string) (*State, error) {
	state, err := openState(&config)
	if err != nil {
		return nil, err
	}
	t := &tuner{Config: config, program: program, state: state, started: state.Done}
	group, playing := errgroup.WithContext(ctx)
	for range config.Concurrency {
		group.Go(func() error { return t.playPairs(playing) })
	}
	return t.state, group.Wait()
}

// openState returns the file's state, or a new one.
func openState(config *Config) (*State, error) {
	fresh := &State{Parameters: config.Parameters, Rate: config.Rate, Pairs: config.Games / 2, Limits: config.Limits}
	for i := range fresh.Parameters {
		p := &fresh.Parameters[i]
		if p.Start == 0 {
			return nil, fmt.Errorf("%s is 0: a value is tuned within a factor of %d, so start it elsewhere", p.Name, reach)
		}
		usual := usualPerturbation * math.Abs(p.Start)
		if p.Whole {
			usual = max(usual, 0.5)
		}
		p.Value, p.Perturbation = p.Start, cmp.Or(p.Perturbation, usual)
	}
	content, err := os.ReadFile(config.File)
	if errors.Is(err, fs.ErrNotExist) {
		return fresh, fresh.save(config.File)
	} else if err != nil {
		return nil, err
	}
	var saved State
	if json.Unmarshal(content, &saved) != nil || saved.Pairs == 0 {
		return nil, fmt.Errorf("%s exists, and is not the state of a tuning run", config.File)
	}
	same := func(a, b Parameter) bool {
		return a.Name == b.Name && a.Start == b.Start && a.Perturbation == b.Perturbation
	}
	if saved.Pairs != fresh.Pairs || saved.Rate != fresh.Rate || saved.Limits != fresh.Limits || !slices.EqualFunc(saved.Parameters, fresh.Parameters, same) {
		return nil, fmt.Errorf("%s is from a run with other games, limits, rate or constants: repeat them, or choose another file", config.File)
	}
	return &saved, nil
}

func (s *State) save(path string) error {
	content, err := json.MarshalIndent(s, "", "\t")
	if err != nil {
		return err
	}
	return outfile.WriteFile(path, content, 0o644)
}

type tuner struct {
	Config
	program string

	mutex   sync.Mutex
	state   *State
	started int // pairs
}

func (t *tuner) playPairs(ctx context.Context) error {
	for {
		next, pair, ok := t.nextPair()
		if !ok {
			return nil
		}
		standing, err := match.Run(ctx, pair)
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
		if standing.Faults[0].Crashes+standing.Faults[1].Crashes > 0 {
			return fmt.Errorf("an engine crashed, with %v or with %v", pair.Players[0].Engine.Env, pair.Players[1].Engine.Env)
		}
		if err := t.finish(next, standing.Wins-standing.Losses); err != nil {
			return err
		}
	}
}

func (t *tuner) nextPair() (next trial, pair match.Config, ok bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.started == t.state.Pairs {
		return next, pair, false
	}
	t.started++
	random := rand.New(rand.NewPCG(t.Seed, uint64(t.started)))
	next = t.state.newTrial(t.started, random)
	pair = match.Config{
		Games: 2, Concurrency: 1, Book: t.Book, Seed: random.Uint64(), Margin: 100 * time.Millisecond, MoveTimeout: 5 * time.Minute,
		Adjudication: match.Adjudication{ResignMoves: 3, ResignScore: 350, DrawMoves: 6, DrawScore: 10, DrawAfter: 30},
		OnGame:       func(match.Standing, string) {},
	}
	for side, values := range next.values {
		// The user's own settings may name a cluster or another engine, which would ignore the values.
		engine := uciclient.Config{Path: t.program, Args: []string{"uci", "--connect=", "--engine="}, Options: t.Options, Stderr: os.Stderr}
		for i, value := range values {
			engine.Env = append(engine.Env, setting(t.state.Parameters[i].Name, value))
		}
		pair.Players[side] = match.Player{Engine: engine, Limits: t.Limits}
	}
	return next, pair, true
}

func (t *tuner) finish(played trial, lead int) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.state.learn(played, lead)
	t.OnPair(t.state)
	return t.state.save(t.File)
}
