package datagen

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"

	"golang.org/x/sync/errgroup"

	"brethren/internal/chess"
	"brethren/internal/chess/nnue"
	"brethren/internal/engines/uciclient"
	"brethren/internal/lab/samples"
	"brethren/internal/lab/teacher"
)

// Config describes a run.
type Config struct {
	Output    string
	Positions int64 // the size at which the file is done; zero for no end
	Threads   int
	Seed      uint64
	Book      []chess.Position // openings to use instead of the start position

	// Teacher scores the positions with no search. The settings from Engine to Stride are then unused.
	Teacher *teacher.Network

	Engine        string // a UCI engine's path; "" labels with our own search
	EngineArgs    []string
	EngineOptions []uciclient.Option
	Depth         int
	Nodes         uint64
	Lines         int // of each search
	// Shortlist has the guide pick the lines' first moves, which saves a shallow
	// search most of its work.
	Shortlist bool

	Stride int           // plies from one search to the next
	Guide  *nnue.Network // picks the moves between searches; nil uses material alone

	// OnProgress is called at the start and after each game, with the positions in the file and the games
	// of this run. Calls never overlap.
	OnProgress func(positions, games int64)
}

func (c *Config) check() error {
	switch {
	case c.Threads < 1 || c.Lines < 1 || c.Stride < 1:
		return errors.New("threads, lines and stride must each be at least 1")
	case c.Depth < 0 || c.Positions < 0:
		return errors.New("depth and positions cannot be negative")
	case c.Depth == 0 && c.Nodes == 0:
		return errors.New("the labeller needs a depth or a number of nodes")
	}
	for i := range c.Book {
		if c.Book[i].Occupied().Count() > 32 {
			return fmt.Errorf("the book's position %s has over 32 pieces", c.Book[i].FEN())
		}
	}
	return nil
}

// Run appends whole games' samples to the output until it is big enough or the
// context ends. A run on an existing file plays new games, whatever its seed.
func Run(ctx context.Context, config Config) error {
	if err := config.check(); err != nil {
		return err
	}
	writer, err := samples.Append(config.Output)
	if err != nil {
		return err
	}
	out := &output{config: &config, writer: writer}
	config.OnProgress(writer.Count(), 0)
	stream := uint64(writer.Count()) << 16
	group, running := errgroup.WithContext(ctx)
	for thread := range config.Threads {
		random := rand.New(rand.NewPCG(chess.Mix(config.Seed), chess.Mix(stream+uint64(thread))))
		group.Go(func() error { return generate(running, &config, random, out) })
	}
	err = group.Wait()
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		err = nil
	}
	return errors.Join(err, writer.Close())
}

func generate(ctx context.Context, config *Config, random *rand.Rand, out *output) error {
	m := mover{random: random}
	if config.Guide != nil {
		m.guide = nnue.NewEvaluator(config.Guide)
	}
	if config.Teacher != nil {
		w := walker{config: config, random: random, mover: m, teacher: teacher.NewEvaluator(config.Teacher), seen: map[uint64]bool{}}
		return out.fill(ctx, w.play)
	}
	labeller, err := startLabeller(ctx, config)
	if err != nil {
		return err
	}
	defer labeller.Close()
	p := player{config: config, random: random, mover: m, labeller: labeller}
	return out.fill(ctx, p.play)
}

// output is the file, as the threads share it.
type output struct {
	config *Config
	mutex  sync.Mutex
	writer *samples.Writer
	games  int64
}

// fill adds games until the file is big enough or the context ends.
func (o *output) fill(ctx context.Context, play func() ([]samples.Sample, error)) error {
	for ctx.Err() == nil && !o.full() {
		kept, err := play()
		if err != nil {
			return err
		}
		if err := o.add(kept); err != nil {
			return err
		}
	}
	return nil
}

func (o *output) full() bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.config.Positions > 0 && o.writer.Count() >= o.config.Positions
}

func (o *output) add(kept []samples.Sample) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.config.Positions > 0 {
		kept = kept[:min(int64(len(kept)), o.config.Positions-o.writer.Count())]
	}
	if err := o.writer.Write(kept); err != nil {
		return err
	}
	o.games++
	o.config.OnProgress(o.writer.Count(), o.games)
	return nil
}
