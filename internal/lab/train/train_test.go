package train

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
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

func appendSamples(t *testing.T, path string, all []samples.Sample) {
	t.Helper()
	writer, err := samples.Append(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(writer.Write(all), writer.Close()); err != nil {
		t.Fatal(err)
	}
}

func mustRun(t *testing.T, config Config) *nnue.Network {
	t.Helper()
	network, err := Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return network
}

func scores(network *nnue.Network, positions []chess.Position) (all []float64) {
	evaluator := nnue.NewEvaluator(network)
	for i := range positions {
		evaluator.Reset()
		all = append(all, float64(evaluator.Evaluate(&positions[i])))
	}
	return all
}

func smallRun(t *testing.T) (Config, []chess.Position, []samples.Sample) {
	t.Helper()
	positions, labelled := randomGames(1500)
	dir := t.TempDir()
	appendSamples(t, filepath.Join(dir, "data"), labelled)
	return Config{
		Recipe: Recipe{Width: 64, KingBuckets: 2, Epochs: 5, Batch: 64, Rate: 0.004, Decay: 0.05, Seed: 1},
		Data:   []string{filepath.Join(dir, "data")}, Output: filepath.Join(dir, "net"), Threads: 2, ShuffleBytes: 1,
		OnProgress: func(Progress) {},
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
	weights, otherErr := loadLayers(CheckpointPath(config.Output))
	if err != nil || otherErr != nil {
		t.Fatal(err, otherErr)
	}
	p := newPass(&plain, newNetwork(weights.Shape), 0)
	weights.combine(&plain, p.network, nnue.OutputOne)
	var miss, size float64
	for i, score := range scores(network, positions) {
		p.evaluate(labelled[i : i+1])
		if learnt := float64(p.outputs[0]) * nnue.Scale; math.Abs(score-learnt) > 1.1 { // the engine drops the fraction
			t.Fatalf("%s: the engine gives %v, and the trainer %v", positions[i].FEN(), score, learnt)
		}
		miss += math.Abs(score - float64(labelled[i].Score()))
		size += math.Abs(float64(labelled[i].Score()))
	}
	if miss > size/3 {
		t.Errorf("the network misses by %.2f of the labels", miss/size)
	}
}

func TestALargerNetworkStartsWithTheScoresOfASmallerOne(t *testing.T) {
	config, positions, _ := smallRun(t)
	config.Epochs = 1
	small, embedded := mustRun(t, config), config.Output+"embedded"
	if err := nnue.Default().Save(embedded); err != nil {
		t.Fatal(err)
	}
	for from, source := range map[string]*nnue.Network{config.Output: small, CheckpointPath(config.Output): small, embedded: nnue.Default()} {
		larger := randomLayers(nnue.Shape{Width: source.Weights().Width + 64, Kings: kingMaps[16]}, 1)
		if err := larger.warmStart(from); err != nil {
			t.Fatal(err)
		}
		combined := newNetwork(larger.Shape)
		larger.combine(fastest(), combined, nnue.OutputOne)
		if network, err := combined.export(); err != nil || !slices.Equal(scores(network, positions), scores(source, positions)) {
			t.Errorf("the scores differ from those of %s; error %v", from, err)
		}
	}
}

// The files in testdata are from the last program that wrote version 1 checkpoints. It ran
// train version1.data --width 64 --epochs 3 --batch 4, and printed this ID.
func TestVersion1DataAndCheckpointsStillOpen(t *testing.T) {
	const id = "nnue-70c9f3ed77ac"
	config := Config{
		Recipe: Recipe{Width: 64, KingBuckets: 1, Epochs: 3, Batch: 4, Rate: 0.004, Decay: 1.5, Seed: 1},
		Data:   []string{"testdata/version1.data"}, Output: filepath.Join(t.TempDir(), "net"), Threads: 1, ShuffleBytes: 1 << 20,
		OnProgress: func(p Progress) { t.Errorf("the finished run made step %d", p.Step) },
	}
	file, err := os.Open("testdata/version1.checkpoint.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	checkpoint, err := io.ReadAll(unzipped)
	old := config.Output + "old"
	if err := errors.Join(err, os.WriteFile(CheckpointPath(config.Output), checkpoint, 0o644), os.WriteFile(old, checkpoint, 0o644)); err != nil {
		t.Fatal(err)
	}
	if got := mustRun(t, config).ID(); got != id {
		t.Errorf("resuming gives %s", got)
	}
	config.From, config.Output, config.Rate, config.OnProgress = old, config.Output+"2", 1e-12, func(Progress) {}
	if got := mustRun(t, config).ID(); got != id {
		t.Errorf("starting from it gives %s", got)
	}
}

func TestAResumedRunGivesTheSameNetwork(t *testing.T) {
	config, _, labelled := smallRun(t)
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
	appendSamples(t, config.Data[0], labelled) // a generator may still be running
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
	checkpoint, wide := CheckpointPath(config.Output), config.Output+"wide"
	if err := nnue.Random(128, 1).Save(wide); err != nil {
		t.Fatal(err)
	}
	refused("other settings", func(c *Config) { c.Epochs++ })
	refused("other data", func(c *Config) { c.Data = slices.Repeat(c.Data, 2) })
	refused("started from random weights", func(c *Config) { c.From = wide })
	refused("needs --width 128 or more", func(c *Config) { c.From, c.Output = wide, c.Output+"2" })
	refused("has 2 king buckets", func(c *Config) { c.From, c.Output, c.KingBuckets = checkpoint, c.Output+"2", 1 })
	refused("would overwrite the input", func(c *Config) { c.Output = c.Data[0] })
	refused("the final rate must be", func(c *Config) { c.FinalRate = 2 * c.Rate })
	refused("must be 1, 2, 4, 8 or 16", func(c *Config) { c.KingBuckets = 3 })
	refused("not a checkpoint", func(c *Config) { c.From, c.Output = c.Data[0], c.Output+"2" })
	if err := os.Truncate(checkpoint, 1000); err != nil {
		t.Fatal(err)
	}
	refused("damaged", func(*Config) {})
}
