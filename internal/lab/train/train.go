package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"brethren/internal/chess/nnue"
	"brethren/internal/lab/samples"
	"brethren/internal/outfile"
)

const checkpointEvery = time.Minute

// Recipe is the settings that a run must keep when it is resumed.
type Recipe struct {
	Width        int
	KingBuckets  int
	Epochs       int
	Batch        int
	Rate         float64 // the highest learning rate
	FinalRate    float64 // the rate at the end; above zero for a run that another continues
	Decay        float64 // AdamW's weight decay, for each feature's own weights
	ResultWeight float64 // the share of a target that is the game's result
	Seed         uint64
}

// Config describes a run.
type Config struct {
	Recipe
	Data    []string
	Output  string // the network; its checkpoint is written beside it
	From    string // a checkpoint or a network, whose weights this run starts from
	Threads int
	// ShuffleBytes bounds the memory in which training samples are shuffled.
	ShuffleBytes int64

	// OnProgress is called after each step.
	OnProgress func(Progress)
}

// Progress is a run's state after a step.
type Progress struct {
	Step, Steps int
	Epoch       int     // from 1
	Loss        float64 // the mean over this epoch so far
	// EpochDone says that the step ended an epoch, and HeldOutLoss is set.
	EpochDone   bool
	HeldOutLoss float64
}

// CheckpointPath is where a run that writes the given network keeps its state.
func CheckpointPath(output string) string { return output + ".checkpoint" }

func (r *Recipe) shape() nnue.Shape {
	return nnue.Shape{Width: r.Width, Kings: kingMaps[r.KingBuckets]}
}

func (r *Recipe) check() error {
	switch _, known := kingMaps[r.KingBuckets]; {
	case !known:
		return fmt.Errorf("the number of king buckets is %d, and must be 1, 2, 4, 8 or 16", r.KingBuckets)
	case r.Epochs < 1 || r.Batch < 1:
		return errors.New("epochs and batch must each be at least 1")
	case !(r.Rate > 0 && r.Rate <= 1 && r.Decay >= 0 && r.Rate*r.Decay < 1):
		return errors.New("the rate must be above 0 and at most 1, and the decay at least 0 and below 1 / rate")
	case !(r.FinalRate >= 0 && r.FinalRate <= r.Rate):
		return errors.New("the final rate must be between 0 and the rate")
	case !(r.ResultWeight >= 0 && r.ResultWeight <= 1):
		return errors.New("the result's weight must be between 0 and 1")
	}
	shape := r.shape()
	return shape.Check()
}

// Run trains a network. It resumes from the output's checkpoint if there is one. If the context
// ends during training, it saves a checkpoint and returns the context's error.
func Run(ctx context.Context, config Config) (*nnue.Network, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	if config.Threads < 1 || config.ShuffleBytes < 1 {
		return nil, errors.New("threads and memory must each be at least 1")
	}
	outputs := outfile.Rule{Force: true, Inputs: config.Data}
	if err := outputs.Check(config.Output, CheckpointPath(config.Output)); err != nil {
		return nil, err
	}
	t := newTrainer(config)
	if err := t.start(ctx); err != nil {
		return nil, err
	}
	defer t.data.close()
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	network, err := t.network.export()
	if err != nil {
		return nil, err
	}
	return network, network.Save(config.Output)
}

type trainer struct {
	Config
	kernels *kernels
	data    *data
	passes  []*pass

	weights, mean, square *layers
	network               *network // the weights, combined
	step, steps           int
	origin                string
}

func newTrainer(config Config) *trainer {
	shape := config.shape()
	t := &trainer{
		Config: config, origin: cmp.Or(config.From, randomOrigin), kernels: fastest(), network: newNetwork(shape),
		weights: randomLayers(shape, config.Seed), mean: newLayers(shape), square: newLayers(shape),
	}
	for range config.Threads {
		t.passes = append(t.passes, newPass(t.kernels, t.network, config.ResultWeight))
	}
	return t
}

// start opens the data, and loads this run's checkpoint, or else the weights of Config.From.
func (t *trainer) start(ctx context.Context) error {
	saved, err := loadCheckpoint(CheckpointPath(t.Output))
	switch {
	case err == nil:
		return t.resume(ctx, saved)
	case !errors.Is(err, os.ErrNotExist):
		return err
	case t.From != "":
		if err := t.weights.warmStart(t.From); err != nil {
			return err
		}
	}
	t.data, err = openData(ctx, &t.Config, nil)
	return err
}

func (t *trainer) resume(ctx context.Context, saved *checkpoint) (err error) {
	path := CheckpointPath(t.Output)
	if saved.Recipe != t.Recipe {
		return fmt.Errorf("%s is from a run with other settings, %+v: repeat them, or choose another output", path, saved.Recipe)
	}
	if t.From != "" && saved.Origin != "" && t.From != saved.Origin {
		return fmt.Errorf("%s is from a run that started from %s: leave out --from to go on with it, or choose another output", path, saved.Origin)
	}
	t.data, err = openData(ctx, &t.Config, saved.Counts)
	if err != nil {
		return err
	}
	if saved.Data != t.data.checksum {
		t.data.close()
		return fmt.Errorf("%s is from a run on other data: to continue with this data, choose another output and start --from it", path)
	}
	t.step, t.origin = saved.Step, saved.Origin
	copy(t.weights.all, saved.Weights)
	copy(t.mean.all, saved.Mean)
	copy(t.square.all, saved.Square)
	return nil
}

func (t *trainer) save() error {
	c := checkpoint{t.Recipe, t.origin, t.data.counts, t.data.checksum, t.step, t.weights.all, t.mean.all, t.square.all}
	return c.save(CheckpointPath(t.Output))
}

func (t *trainer) run(ctx context.Context) error {
	batch := make([]samples.Sample, min(t.Batch, t.data.training))
	epochSteps := t.data.training / len(batch)
	t.steps = t.Epochs * epochSteps
	t.weights.combine(t.kernels, t.network, t.outputOne())
	var saved time.Time // zero, so that the first step writes a checkpoint
	var loss, seen float64
	for t.step < t.steps && ctx.Err() == nil {
		epoch := t.step / epochSteps
		if err := t.data.fill(batch, epoch, t.step%epochSteps*len(batch)); err != nil {
			return errors.Join(err, t.save())
		}
		loss, seen = loss+t.spread(batch, (*pass).learn), seen+1
		t.update()
		progress := Progress{Step: t.step, Steps: t.steps, Epoch: epoch + 1, Loss: loss / seen}
		if t.step%epochSteps == 0 {
			progress.EpochDone, progress.HeldOutLoss = true, t.spread(t.data.heldOut, (*pass).measure)
			loss, seen = 0, 0
		}
		if time.Since(saved) > checkpointEvery {
			if err := t.save(); err != nil {
				return err
			}
			saved = time.Now()
		}
		t.OnProgress(progress)
	}
	if err := t.save(); err != nil {
		return err
	}
	return ctx.Err()
}

// spread divides samples among the threads, and returns their mean loss.
func (t *trainer) spread(all []samples.Sample, work func(*pass, []samples.Sample) float64) float64 {
	losses := make([]float64, len(t.passes))
	t.onEachThread(func(i int) {
		losses[i] = work(t.passes[i], all[i*len(all)/len(losses):(i+1)*len(all)/len(losses)])
	})
	var total float64
	for _, loss := range losses {
		total += loss
	}
	return total / float64(len(all))
}

// onEachThread runs work on all threads at once, and waits for them.
func (t *trainer) onEachThread(work func(thread int)) {
	var others sync.WaitGroup
	for thread := 1; thread < len(t.passes); thread++ {
		others.Go(func() { work(thread) })
	}
	work(0)
	others.Wait()
}
