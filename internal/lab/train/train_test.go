package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/chess/nnue"
	"brethren/internal/lab/samples"
)

// randomGames returns positions of random play, labelled by a fifth of their material.
func randomGames(count int) (positions []chess.Position, labelled []samples.Sample) {
	random := rand.New(rand.NewPCG(1, 1))
	for len(positions) < count {
		position, _ := chess.ParseFEN(chess.StartFEN, false)
		for ply := 0; ply < 150 && position.HasMoves() && len(positions) < count; ply++ {
			moves := position.LegalMoves()
			position = position.Play(moves[random.IntN(len(moves))])
			if ply%5 != 0 {
				continue
			}
			side, lead := position.Side(), 0
			for kind := chess.Pawn; kind < chess.King; kind++ {
				lead += kind.Value() * (position.Pieces(side, kind).Count() - position.Pieces(side.Other(), kind).Count())
			}
			positions, labelled = append(positions, position), append(labelled, samples.Of(&position, int16(lead/5), uint8(random.IntN(16))))
		}
	}
	return positions, labelled
}

func TestAssemblyAgreesWithItsTwin(t *testing.T) {
	const width = 128
	outcome := func(k *kernels) []float32 {
		random := rand.New(rand.NewPCG(2, 2))
		values := func(length int) []float32 {
			all := make([]float32, length)
			for i := range all {
				all[i] = 2*random.Float32() - 0.7
			}
			return all
		}
		sums, matrix, weights, gradient, mean := values(width), values(5*width), values(width), values(width), values(width)
		k.sumRows(sums, matrix, []int32{3 * width, 0})
		total, square := k.forward(sums, weights), make([]float32, width)
		k.backward(sums, weights, gradient, -0.3)
		k.addToRows(sums, matrix, []int32{width, 4 * width, width})
		k.adam(weights, gradient, mean, square, &adamStep{0.9, 0.1, 0.8, 0.2, 0.1, 0.05, 0.99, -0.5, 1})
		return slices.Concat(sums, matrix, weights, gradient, mean, square, []float32{total})
	}
	want := outcome(&plain)
	for i, got := range outcome(fastest()) {
		if math.Abs(float64(got-want[i])) > 1e-4 {
			t.Fatalf("number %d is %v, want %v", i, got, want[i])
		}
	}
}

func TestTheGradientIsTheLossesSlope(t *testing.T) {
	_, batch := randomGames(30)
	weights, network := randomLayers(64, 1), newLayers(64)
	p := newPass(fastest(), network, 0.3)
	loss := func(i int, change float32) float64 {
		was := weights.all[i]
		weights.all[i] += change
		weights.combine(p.kernels, network)
		weights.all[i] = was
		return p.measure(batch)
	}
	loss(0, 0)
	p.learn(batch)
	p.gradient.share(p.kernels)
	checked := 0
	for i, slope := range p.gradient.all {
		every := 211 // of the features' weights, and more of the few others
		if i >= len(weights.all)-len(weights.bias) {
			every = 1
		} else if i >= nnue.Features*64 {
			every = 29
		}
		if slope == 0 || i%every != 0 {
			continue
		}
		const step = 1e-3
		if want := (loss(i, step) - loss(i, -step)) / (2 * step); math.Abs(float64(slope)-want) > 5e-5+0.03*math.Abs(want) {
			t.Errorf("weight %d: the gradient is %v, and the slope %v", i, slope, want)
		}
		checked++
	}
	if checked < 100 {
		t.Errorf("only %d weights had a gradient", checked)
	}
}

func smallRun(t *testing.T) (Config, []chess.Position, []samples.Sample) {
	t.Helper()
	positions, labelled := randomGames(1500)
	dir := t.TempDir()
	writer, err := samples.Append(filepath.Join(dir, "data"))
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(writer.Write(labelled), writer.Close()); err != nil {
		t.Fatal(err)
	}
	return Config{
		Recipe: Recipe{Width: 64, Epochs: 5, Batch: 64, Rate: 0.004, Decay: 0.05, Seed: 1},
		Data:   []string{filepath.Join(dir, "data")}, Output: filepath.Join(dir, "net"), Threads: 2, OnProgress: func(Progress) {},
	}, positions, labelled
}

func TestTheEngineEvaluatesWhatWasLearnt(t *testing.T) {
	config, positions, labelled := smallRun(t)
	var losses []float64
	config.OnProgress = func(p Progress) {
		if p.EpochDone {
			losses = append(losses, p.HeldOutLoss)
		}
	}
	if _, err := Run(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	if len(losses) != 5 || losses[4] > losses[0]/2 {
		t.Errorf("the held-out losses are %v", losses)
	}
	network, err := nnue.Load(config.Output)
	saved, otherErr := loadCheckpoint(CheckpointPath(config.Output))
	if err != nil || otherErr != nil {
		t.Fatal(err, otherErr)
	}
	weights, p, evaluator := newLayers(64), newPass(&plain, newLayers(64), 0), nnue.NewEvaluator(network)
	copy(weights.all, saved.Weights)
	weights.combine(&plain, p.network)
	var rounding, miss, size float64
	for i := range positions {
		evaluator.Reset()
		score := float64(evaluator.Evaluate(&positions[i]))
		rounding += math.Abs(score - float64(p.evaluate(&labelled[i]))*nnue.Scale)
		miss += math.Abs(score - float64(labelled[i].Score()))
		size += math.Abs(float64(labelled[i].Score()))
	}
	rounding /= float64(len(positions))
	if rounding > 4 || miss > size/3 {
		t.Errorf("rounding costs %.1f centipawns, and the network misses by %.2f of the labels", rounding, miss/size)
	}
}

func TestAResumedRunGivesTheSameNetwork(t *testing.T) {
	config, _, _ := smallRun(t)
	config.Epochs = 2
	whole, err := Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	config.Output += "2"
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var steps []int
	config.OnProgress = func(p Progress) {
		steps = append(steps, p.Step)
		if p.Step == 7 {
			interrupt()
		}
	}
	if _, err := Run(ctx, config); !errors.Is(err, context.Canceled) {
		t.Fatalf("an interrupted run gives %v", err)
	}
	resumed, err := Run(t.Context(), config)
	if err != nil || resumed.ID() != whole.ID() || steps[7] != 8 {
		t.Fatalf("the resumed run differs: steps %v, error %v", steps, err)
	}
	config.From, config.Output, config.Rate = CheckpointPath(config.Output), config.Output+"3", 1e-9
	if continued, err := Run(t.Context(), config); err != nil || continued.ID() != whole.ID() {
		t.Errorf("a run that learns nothing left the weights that it started from: %v", err)
	}
}

func TestACheckpointOfAnotherRunIsRefused(t *testing.T) {
	config, _, _ := smallRun(t)
	config.Epochs = 1
	if _, err := Run(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	refused := func(want string, change func(*Config)) {
		t.Helper()
		changed := config
		change(&changed)
		if _, err := Run(t.Context(), changed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	checkpoint := CheckpointPath(config.Output)
	refused("other settings", func(c *Config) { c.Epochs++ })
	refused("other data", func(c *Config) { c.Data = slices.Repeat(c.Data, 2) })
	refused("width of 64, not 128", func(c *Config) { c.From, c.Output, c.Width = checkpoint, c.Output+"2", 128 })
	refused("not a checkpoint", func(c *Config) { c.From, c.Output = c.Output, c.Output+"2" })
	if err := os.Truncate(checkpoint, 1000); err != nil {
		t.Fatal(err)
	}
	refused("damaged", func(*Config) {})
}
