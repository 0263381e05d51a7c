package search

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/chess/syzygy"
	"brethren/internal/game"
	"brethren/internal/game/swindle"
	"brethren/internal/parallel/split"
)

func (r *rig) swindle(setup *game.Setup, mode swindle.Mode, mistakes swindle.Mistakes, limits game.Limits) swindle.Choice {
	r.Helper()
	root, _ := chess.Open(setup)
	searched, err := split.Serial(r.searcher, r.thread, r.hub.Table, split.Task{Setup: setup, Moves: root.Moves(), Limits: swindle.SearchLimits(limits)}, nil)
	if err != nil {
		r.Fatal(err)
	}
	var one sync.Mutex
	study := func(_ context.Context, question []byte) ([]byte, game.Counts, error) {
		one.Lock()
		defer one.Unlock()
		r.thread.Begin(nil)
		answer, err := r.searcher.Study(question)
		if r.thread.Stopped() {
			r.Error("a study left its thread stopped")
		}
		return answer, r.thread.Counts, err
	}
	choice, err := swindle.Choose(r.Context(), study, swindle.Task{
		Setup: *setup, Moves: root.Moves(), Mode: mode, Mistakes: mistakes, Limits: limits, Searched: searched.Progress, Nodes: searched.Nodes,
	}, nil)
	if err != nil {
		r.Fatal(err)
	}
	return choice
}

// White's king can hold the draw, and Black can throw it away.
const pawnRace = "8/8/1k6/6p1/1P6/8/4K3/8 w - - 0 1"

// mostWithOneMistake is E1 by brute force, with the opponent to move.
func mostWithOneMistake(tables *syzygy.Tables, pos chess.Position, turns int) syzygy.WDL {
	theirs, _ := tables.Outcome(&pos)
	most, least := -theirs, syzygy.Win
	for _, reply := range pos.LegalMoves() {
		next := pos.Play(reply)
		ours, _ := tables.Outcome(&next)
		most = max(most, ours)
		if ours == -theirs {
			for _, move := range next.LegalMoves() {
				if turns > 1 {
					ours = max(ours, mostWithOneMistake(tables, next.Play(move), turns-1))
				}
			}
			least = min(least, ours)
		}
	}
	if pos.HasMoves() {
		most = max(most, least)
	}
	return most
}

func outcomeOf(score game.Score) syzygy.WDL {
	switch {
	case score > swindle.DrawBand:
		return syzygy.Win
	case score < -swindle.DrawBand:
		return syzygy.Loss
	}
	return syzygy.Draw
}

func TestStudyAgreesWithBruteForceOnTheTables(t *testing.T) {
	r := tableRig(t)
	tables, traps := r.searcher.engine.endgames.tables, 0
	for _, fen := range []string{pawnRace, "8/8/4k3/8/4K3/4P3/8/8 w", "8/8/4k3/8/4K3/4P3/8/8 b", "8/8/8/3k4/8/1p6/8/1N2K3 w"} {
		setup := setupOf(t, fen)
		setup.Contempt = 150
		choice := r.swindle(setup, swindle.Safe, swindle.Any, game.Limits{Depth: 4})
		root := r.searcher.root.pos
		if choice.Horizon != 4 || len(choice.Lines) != root.CountMoves() {
			t.Fatalf("%s: %d lines to horizon %d", fen, len(choice.Lines), choice.Horizon)
		}
		for _, line := range choice.Lines {
			next := root.Play(chess.Move(line.PV[0]))
			theirs, _ := tables.Outcome(&next)
			if e1 := mostWithOneMistake(tables, next, 2); outcomeOf(line.E0) != -theirs || outcomeOf(line.E1) != e1 {
				t.Errorf("%s, %v: E0 %d and E1 %d, want %d and %d", fen, chess.Move(line.PV[0]), line.E0, line.E1, -theirs, e1)
			}
			if line.Trap != nil {
				traps++
				checkTrap(t, root, line.Trap)
			}
		}
	}
	if traps == 0 {
		t.Error("no trap was shown")
	}
}

func checkTrap(t *testing.T, pos chess.Position, trap *swindle.Trap) {
	t.Helper()
	for _, part := range [][]game.Move{trap.Lead, {trap.Reply}, trap.Refutation} {
		for _, move := range part {
			if pos.Check(move) == chess.NoMove {
				t.Fatalf("the trap %+v is illegal at %s", trap, pos.FEN())
			}
			pos = pos.Play(chess.Move(move))
		}
	}
	if len(trap.Refutation) == 0 && pos.Public().Moves() != nil && !pos.InsufficientMaterial() {
		t.Errorf("the trap %+v has no refutation", trap)
	}
}

func TestALostSideSetsATrapWithoutTables(t *testing.T) {
	r := newRig(t, Config{})
	choice := r.swindle(setupOf(t, "8/8/4k3/8/4K3/4P3/8/8 b"), swindle.Safe, swindle.Any, game.Limits{Depth: 4})
	line := choice.Lines[0]
	if !line.E0.IsLoss() || line.E1 != game.Draw || line.Trap == nil {
		t.Fatalf("got %+v", line)
	}
	checkTrap(t, r.searcher.root.pos, line.Trap)
}

func TestNoSwindleMerelyHangsAPiece(t *testing.T) {
	setup := setupOf(t, "8/8/8/3k4/8/2n5/8/R3K3 w")
	board, _ := chess.Open(setup)
	for _, mode := range []swindle.Mode{swindle.Safe, swindle.Bold, swindle.Model} {
		choice := newRig(t, Config{}).swindle(setup, mode, swindle.Any, game.Limits{Depth: 8})
		var listed, rookless []string
		for _, line := range choice.Lines {
			listed = append(listed, board.SAN(line.PV[0]))
			end := board
			for _, move := range line.PV {
				end = end.Play(move)
			}
			if !strings.Contains(end.FEN(), "R") {
				rookless = append(rookless, end.FEN())
			}
		}
		if len(rookless) > 1 { // the ordinary search's own line is not cut
			t.Errorf("%v: lines give the rook away later, and end in %q", mode, rookless)
		}
		slices.Sort(listed)
		// Left out are Rb1, Ra2, Ra4 and Rd1+, which the knight takes.
		if got := strings.Join(listed, " "); got != "Kd2 Kf1 Kf2 Ra3 Ra5+ Ra6 Ra7 Ra8 Rc1" {
			t.Errorf("%v lists %s", mode, got)
		}
	}
}

func TestAStudyKeepsToItsNodes(t *testing.T) {
	const nodes = 60000
	choice := newRig(t, Config{}).swindle(setupOf(t, pawnRace), swindle.Model, swindle.Plausible, game.Limits{Nodes: nodes})
	if choice.Horizon == 0 || choice.Nodes > nodes*6/10 {
		t.Errorf("%d nodes, to horizon %d", choice.Nodes, choice.Horizon)
	}
}

func TestABadQuestionIsAnError(t *testing.T) {
	r := newRig(t, Config{})
	if err := r.searcher.SetRoot(setupOf(t, pawnRace)); err != nil {
		t.Fatal(err)
	}
	for _, question := range []string{"", "{}", `{"Move":1,"Depth":4,"Turns":1}`, `{"Depth":4,"Turns":999}`} {
		if _, err := r.searcher.Study([]byte(question)); err == nil {
			t.Errorf("%q was answered", question)
		}
	}
}
