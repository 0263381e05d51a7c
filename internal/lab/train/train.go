package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"sync"
	"time"

	"brethren/internal/chess/nnue"
	"brethren/internal/lab/samples"
)

const (
	beta1, beta2    = 0.9, 0.999
	warmUpShare     = 0.02 // of the steps, over which the rate rises
	sharedDecay     = 0.05 // of the decay, for all but the features' own weights
	checkpointEvery = time.Minute
)

// Recipe is what, with the data, decides a run's result.
type Recipe struct {
	Width        int
	Epochs       int
	Batch        int
	Rate         float64 // the highest learning rate
	Decay        float64 // AdamW's weight decay, for each feature's own weights
	ResultWeight float64 // the share of a target that is the game's result
	Seed         uint64
}

// Config describes a run.
type Config struct {
	Recipe
	Data    []string
	Output  string // the network; its checkpoint lies beside it
	From    string // another run's checkpoint, whose weights this one starts from
	Threads int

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

func (c *Config) check() error {
	switch {
	case c.Epochs < 1 || c.Batch < 1 || c.Threads < 1:
		return errors.New("epochs, batch and threads must each be at least 1")
	case !(c.Rate > 0 && c.Rate <= 1 && c.Decay >= 0 && c.Rate*c.Decay < 1):
		return errors.New("the rate must be above 0 and at most 1, and the decay at least 0 and below 1 / rate")
	case !(c.ResultWeight >= 0 && c.ResultWeight <= 1):
		return errors.New("the result's weight must be between 0 and 1")
	}
	return nnue.CheckWidth(c.Width)
}

// Run trains a network, going on from the output's checkpoint if there is one.
// If the context ends, it saves a checkpoint and returns the context's error.
func Run(ctx context.Context, config Config) (*nnue.Network, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	data, err := readData(config.Data)
	if err != nil {
		return nil, err
	}
	t := newTrainer(config, data)
	if err := t.restore(); err != nil {
		return nil, err
	}
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	network, err := t.network.quantise()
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
	batch   []samples.Sample

	weights, mean, square *layers
	network               *layers // the weights, combined
	step, epochSteps      int
}

func newTrainer(config Config, data *data) *trainer {
	w := config.Width
	t := &trainer{
		Config: config, kernels: fastest(), data: data, batch: make([]samples.Sample, min(config.Batch, len(data.training))),
		weights: randomLayers(w, config.Seed), mean: newLayers(w), square: newLayers(w), network: newLayers(w),
	}
	t.epochSteps = len(data.training) / len(t.batch)
	for range config.Threads {
		t.passes = append(t.passes, newPass(t.kernels, t.network, config.ResultWeight))
	}
	return t
}

// restore takes up this run's checkpoint, or else the weights of config.From.
func (t *trainer) restore() error {
	path := CheckpointPath(t.Output)
	saved, err := loadCheckpoint(path)
	switch {
	case err == nil && saved.Recipe != t.Recipe:
		return fmt.Errorf("%s is of a run with other settings, %+v: repeat them, or choose another output", path, saved.Recipe)
	case err == nil && saved.Data != t.data.checksum:
		return fmt.Errorf("%s is of a run on other data: to go on with this data, choose another output and start --from it", path)
	case err == nil:
		t.step = saved.Step
		copy(t.mean.all, saved.Mean)
		copy(t.square.all, saved.Square)
	case !errors.Is(err, os.ErrNotExist):
		return err
	case t.From == "":
		return nil
	default:
		saved, err = loadCheckpoint(t.From)
		if err != nil {
			return err
		}
		if saved.Recipe.Width != t.Width {
			return fmt.Errorf("%s has a width of %d, not %d", t.From, saved.Recipe.Width, t.Width)
		}
	}
	copy(t.weights.all, saved.Weights)
	return nil
}

func (t *trainer) save() error {
	c := checkpoint{t.Recipe, t.data.checksum, t.step, t.weights.all, t.mean.all, t.square.all}
	return c.save(CheckpointPath(t.Output))
}

func (t *trainer) run(ctx context.Context) error {
	t.weights.combine(t.kernels, t.network)
	var saved time.Time // the first step finds out whether the folder can be written
	var loss, seen float64
	for steps := t.Epochs * t.epochSteps; t.step < steps && ctx.Err() == nil; {
		epoch := t.step / t.epochSteps
		t.data.deal(t.batch, t.Seed, epoch, t.step%t.epochSteps*len(t.batch))
		loss, seen = loss+t.spread(t.batch, (*pass).learn), seen+1
		t.step++
		t.update(t.Rate * schedule(float64(t.step)/float64(steps+1)))
		progress := Progress{Step: t.step, Steps: steps, Epoch: epoch + 1, Loss: loss / seen}
		if t.step%t.epochSteps == 0 {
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

// schedule is the share of the highest rate, at a share of the run: a short
// rise, then a straight fall to zero.
func schedule(done float64) float64 { return min(done/warmUpShare, (1-done)/(1-warmUpShare)) }

// spread shares samples out among the threads, and returns their mean loss.
func (t *trainer) spread(all []samples.Sample, work func(*pass, []samples.Sample) float64) float64 {
	losses := make([]float64, len(t.passes))
	part := func(i int) {
		losses[i] = work(t.passes[i], all[i*len(all)/len(losses):(i+1)*len(all)/len(losses)])
	}
	var others sync.WaitGroup
	for i := 1; i < len(t.passes); i++ {
		others.Go(func() { part(i) })
	}
	part(0)
	others.Wait()
	var total float64
	for _, loss := range losses {
		total += loss
	}
	return total / float64(len(all))
}

// update moves the weights down the gradient that the passes have gathered.
func (t *trainer) update(rate float64) {
	gradient := t.passes[0].gradient
	for _, other := range t.passes[1:] {
		t.kernels.addToRows(other.gradient.all, gradient.all, []int32{0})
		clear(other.gradient.all)
	}
	gradient.share(t.kernels)
	correction := math.Sqrt(1-math.Pow(beta2, float64(t.step))) / (1 - math.Pow(beta1, float64(t.step)))
	step := adamStep{
		beta1: beta1, rest1: 1 - beta1, beta2: beta2, rest2: 1 - beta2, epsilon: 1e-6,
		rate: float32(rate * correction), keep: float32(1 - rate*t.Decay),
	}
	move := func(limit float32, layer func(*layers) []float32) {
		step.low, step.high = -limit, limit
		t.kernels.adam(layer(t.weights), layer(gradient), layer(t.mean), layer(t.square), &step)
	}
	move(hiddenLimit, func(l *layers) []float32 { return l.hidden[:nnue.Features*l.width] })
	step.keep = float32(1 - rate*t.Decay*sharedDecay)
	move(hiddenLimit, func(l *layers) []float32 { return l.hidden[nnue.Features*l.width:] })
	move(outputLimit, func(l *layers) []float32 { return l.output })
	move(biasLimit, func(l *layers) []float32 { return l.bias })
	t.weights.combine(t.kernels, t.network)
}
