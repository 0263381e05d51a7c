package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"brethren/internal/chess/nnue"
	"brethren/internal/testkit/testenv"
)

func runLab(t *testing.T, args ...string) (string, error) {
	t.Helper()
	output, err := exec.Command(testenv.Binary(t, "brethren-lab"), args...).CombinedOutput()
	return string(output), err
}

func TestFromNothingToANetwork(t *testing.T) {
	data, network := filepath.Join(t.TempDir(), "a.data"), filepath.Join(t.TempDir(), "a.nnue")
	output, err := runLab(t, "datagen", data, "--positions", "5000", "--threads", "1", "--lines", "1", "--stride", "15", "--shortlist")
	if err != nil || !strings.Contains(output, "5,000 positions") {
		t.Fatal(output, err)
	}
	output, err = runLab(t, "train", data, "-o", network, "--width", "64", "--king-buckets", "4", "--memory", "1", "--epochs", "2", "--batch", "256")
	if err != nil || !strings.Contains(output, "epoch 2: loss") {
		t.Fatal(output, err)
	}
	if loaded, err := nnue.Load(network); err != nil || !strings.Contains(output, loaded.ID()) {
		t.Error(output, err)
	}
}

func TestEachEngineHasItsOwnLimit(t *testing.T) {
	stockfish := testenv.Program(t, "stockfish")
	output, err := runLab(t, "match", stockfish, stockfish, "--depth", "7", "--nodes1", "1", "--name1", "weak", "--option", "Hash=1", "--games", "2")
	if err != nil || !strings.Contains(output, "weak against Stockfish") || !strings.Contains(output, "Games: 2, +0") {
		t.Error(output, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for args, want := range map[string]string{
		"match a b":                        "needs a positive limit",
		"match a b --tc 1m":                "such as 5+0.05",
		"match a b --depth 1 --games 3":    "games come in pairs",
		"match a b --depth 1 --sprt 5,0":   "first Elo must be below",
		"match ./absent b --depth 1":       "starting ./absent",
		"train absent.data":                "with -o",
		"train absent.data -o x --width 9": "multiple of 64",
		"datagen x --guide main.go":        "not a Brethren network",
	} {
		if output, err := runLab(t, strings.Fields(args)...); err == nil || !strings.Contains(output, want) {
			t.Errorf("%s: got %q, want %q", args, output, want)
		}
	}
}
