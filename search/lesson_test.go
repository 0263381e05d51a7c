package search

import (
	"math/rand/v2"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/parallel/share"
)

func TestALessonRepeatsItsChange(t *testing.T) {
	r := newRig(t, Config{})
	s, pupil := r.searcher, new(history)
	f, err := s.enter(r.at(middlegame, "a3", 5, 0, 1))
	if err != nil {
		t.Fatal(err)
	}
	f.survey()
	s.port.Thresholds.LocalHistory = 1
	for i, m := range f.pos.LegalMoves() {
		if bonus := (i%9 - 4) * 19 * bonusStep; m.IsNoisy() {
			s.addNoisy(f, m, bonus, 1)
		} else {
			s.addQuiet(f, m, bonus, 1)
		}
	}
	r.hub.NewPort().ApplyHistory(pupil.learn)
	if *pupil != s.history || pupil.quiet == new(history).quiet {
		t.Error("the pupil's history is not the teacher's")
	}
}

func TestAnyLessonIsBorne(t *testing.T) {
	h, random := new(history), rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		h.learn(share.HistoryUpdate(random.Uint64()))
	}
	for _, byVictim := range &h.noisy {
		if tally := byVictim[chess.Pawn]; tally > tallyLimit || tally < -tallyLimit {
			t.Fatalf("a tally of %d", tally)
		}
	}
}

func TestAJobCreditsItsMoveUnderTheRightThreats(t *testing.T) {
	r := newRig(t, Config{})
	r.value(r.at(middlegame, "a3 Rb8", 3, 0, 1))
	if parent := r.searcher.root.next; parent.threats != parent.pos.Threats() {
		t.Error("the parent's threats are another position's")
	}
}
