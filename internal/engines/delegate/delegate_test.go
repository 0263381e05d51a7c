package delegate

import (
	"strings"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
	"brethren/internal/parallel/split"
	"brethren/internal/testkit/testenv"
	"brethren/worker"
)

var _ worker.Delegate = (*Delegate)(nil)

func taskFor(t *testing.T, fen string, limits game.Limits) (split.Task, game.Position) {
	t.Helper()
	setup := &game.Setup{FEN: fen}
	root, err := chess.Open(setup)
	if err != nil {
		t.Fatal(err)
	}
	return split.Task{Setup: setup, Moves: root.Moves(), MultiPV: 1, Limits: limits}, root
}

func TestStockfishSearchesAndIsRestarted(t *testing.T) {
	engine, err := Start(t.Context(), Config{Path: testenv.Program(t, "stockfish"), Threads: 1, Hash: 1 << 20})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	task, root := taskFor(t, "k7/8/2K5/8/8/8/8/7R w - - 0 1", game.Limits{Depth: 14})
	task.MultiPV = 2
	for range 2 {
		it, err := engine.Search(t.Context(), task)
		if err != nil || len(it.Lines) != 2 || it.Lines[0].Score != game.MateIn(3) || it.Depth != 14 || it.Nodes == 0 {
			t.Fatalf("got %+v, %v", it, err)
		}
		if err := split.CheckProgress(&it.Progress, task.Moves); err != nil {
			t.Error(err)
		}
		engine.process.Kill()
	}
	only, _ := root.ParseMove("Rh2")
	task.Moves = []game.Move{only}
	if it, err := engine.Search(t.Context(), task); err != nil || it.Lines[0].PV[0] != only {
		t.Errorf("with one move to search: %+v, %v", it, err)
	}
}

func TestAnUnknownOptionIsRefused(t *testing.T) {
	_, err := Start(t.Context(), Config{Path: testenv.Program(t, "stockfish"), Options: []string{"Hsah=1"}})
	if err == nil || !strings.Contains(err.Error(), "Hsah") {
		t.Errorf("got %v", err)
	}
}

func TestAnswersAreChecked(t *testing.T) {
	task, _ := taskFor(t, chess.StartFEN, game.Limits{})
	_, root, _ := describe(task)
	heard := answer{root: root, task: task}
	heard.take(uciclient.Info{Depth: 7, HasScore: true, Score: 20, PV: []string{"e2e4", "e7e5", "a1a8", "b8c6"}})
	bound := uciclient.Info{Depth: 8, HasScore: true, Score: 90, LowerBound: true, PV: []string{"e2e4"}}

	it, err := heard.iteration(uciclient.Result{BestMove: "e2e4", Lines: []uciclient.Info{bound}})
	if err != nil || it.Depth != 7 || it.Lines[0].Score != 20 || len(it.Lines[0].PV) != 2 {
		t.Errorf("want the legal part of the exact line, got %+v, %v", it, err)
	}
	if _, err := heard.iteration(uciclient.Result{BestMove: "e2e5", Lines: []uciclient.Info{bound}}); err == nil {
		t.Error("an illegal move was taken")
	}
}
