package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"brethren/internal/testkit/testenv"
)

// simulated runs a simulation on an input file, and returns its last line.
func simulated[T any](t *testing.T, dir, input, args string) (result T) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, "input"), []byte(input), 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.Command(testenv.Binary(t, "brethren-lab"), strings.Fields("simulate "+args+" --json --hash 1 --journal journal")...)
	command.Dir, command.Stderr = dir, t.Output()
	output, err := command.Output()
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	if err != nil || json.Unmarshal([]byte(lines[len(lines)-1]), &result) != nil {
		t.Fatalf("%s: %v\n%s", args, err, output)
	}
	return result
}

func TestSimulatedGamesResume(t *testing.T) {
	// Whoever has White wins.
	dir, book := t.TempDir(), "6k1/5ppp/8/8/8/8/5PPP/QR4K1 w - -\n"
	simulated[gamesResult](t, dir, book, "games --book input --workers 2 --nodes 2000 --games 2")
	first := string(testenv.Must(os.ReadFile(filepath.Join(dir, "journal"))))
	result := simulated[gamesResult](t, dir, book, "games --book input --workers 2 --nodes 2000 --games 4 --resume")
	journal := string(testenv.Must(os.ReadFile(filepath.Join(dir, "journal"))))
	if result.Games != 4 || result.Score != 0.5 || result.Elo != 0 || !strings.HasPrefix(journal, first) || strings.Count(journal, "\n") != 2 {
		t.Errorf("%+v, with the journal\n%s", result, journal)
	}
}

func TestSimulatedSolutionsPayForTheNetwork(t *testing.T) {
	// One worker needs one round trip for the mate. No search finds the other move.
	const suite = "6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - bm Ra8#;\n6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - bm h3;\n"
	dir := t.TempDir()
	result := simulated[speedupResult](t, dir, suite, "solve input --workers 1,2 --nodes 100000 --network 5ms")
	if result.Workers != 2 || result.Unsolved != 1 || result.Speedup < 0.5 || result.Speedup > 1.5 || result.Coordinator == 0 {
		t.Errorf("%+v", result)
	}
	for line := range strings.Lines(string(testenv.Must(os.ReadFile(filepath.Join(dir, "journal"))))) {
		var outcome struct{ Solved int64 }
		if json.Unmarshal([]byte(line), &outcome) != nil || outcome.Solved != 0 && outcome.Solved < 10e6 {
			t.Errorf("a solution came sooner than a round trip: %s", line)
		}
	}
}

func TestSimulatedDepthsPayForTheNetwork(t *testing.T) {
	const book = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R2QKB1R w KQ -\n"
	result := simulated[speedupResult](t, t.TempDir(), book, "depth input --workers 1,2 --depth 3 --multipv 2 --network 5ms")
	// So short a search is nearly all one round trip, on any number of workers.
	if result.Workers != 2 || result.Unsolved != 0 || result.Speedup < 0.5 || result.Speedup > 1.5 {
		t.Errorf("%+v", result)
	}
}

func TestSimulatedSolutionsUseTheBuiltInSuiteAndAreDrawn(t *testing.T) {
	dir := t.TempDir()
	result := simulated[speedupResult](t, dir, "", "solve --workers 1,2 --nodes 5000 --positions 3 --chart chart.svg")
	journal, chart := testenv.Must(os.ReadFile(filepath.Join(dir, "journal"))), testenv.Must(os.ReadFile(filepath.Join(dir, "chart.svg")))
	if result.Unsolved == 0 || strings.Count(string(journal), "\n") != 6 || !strings.Contains(string(chart), "(simulated)") {
		t.Errorf("%+v, with the journal\n%s", result, journal)
	}
}
