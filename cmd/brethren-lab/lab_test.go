package main

import (
	"os"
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

func TestOutputsReplaceNothingUnasked(t *testing.T) {
	const opening = "4k3/8/8/8/8/8/8/R3K3 w - -"
	lab, stockfish := testenv.Binary(t, "brethren-lab"), testenv.Program(t, "stockfish")
	t.Chdir(t.TempDir())
	testenv.Must(0, os.WriteFile("mine", []byte(opening), 0o644))
	match := "match " + stockfish + " " + stockfish + " --depth 1 --games 2 --max-moves 2 --pgn mine"
	for args, want := range map[string]string{
		match:                                      "--force",
		match + " --book mine --force":             "would overwrite the input",
		"train a.data -o mine":                     "mine exists",
		"train mine -o mine --force":               "would overwrite the input",
		"train a.data --from mine -o mine --force": "would overwrite the input",
		"datagen mine --positions 1":               "mine",
	} {
		output, err := exec.Command(lab, strings.Fields(args)...).CombinedOutput()
		if err == nil || !strings.Contains(string(output), want) || string(testenv.Must(os.ReadFile("mine"))) != opening {
			t.Errorf("%s: got %q, want %q and the file unchanged", args, output, want)
		}
	}
	testenv.Must(exec.Command(lab, strings.Fields(match+" --force")...).Output())
	if games := string(testenv.Must(os.ReadFile("mine"))); !strings.HasPrefix(games, "[Event") {
		t.Errorf("with --force the file holds %q", games)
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
