package search

import (
	"math/rand/v2"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/parallel/share"
)

func TestAHistoryUpdateRepeatsItsChange(t *testing.T) {
	r := newRig(t, Config{})
	s, receiver := r.searcher, new(history)
	f, err := s.enter(r.at(middlegame, "a3", 5, 0, 1))
	if err != nil {
		t.Fatal(err)
	}
	f.findThreats()
	s.port.LocalHistory = 1
	for i, m := range f.pos.LegalMoves() {
		if bonus := (i%9 - 4) * 19 * bonusStep; m.IsNoisy() {
			s.addNoisy(f, m, bonus, 1)
		} else {
			s.addQuiet(f, m, bonus, 1)
		}
	}
	r.hub.NewPort().ApplyHistory(receiver.apply)
	if *receiver != s.history || receiver.quiet == new(history).quiet {
		t.Error("the receiver's history is not the sender's")
	}
}

func TestRandomHistoryUpdatesAreHarmless(t *testing.T) {
	h, random := new(history), rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		h.apply(share.HistoryUpdate(random.Uint64()))
	}
	for _, byVictim := range &h.noisy {
		if score := byVictim[chess.Pawn]; score > maxHistoryScore || score < -maxHistoryScore {
			t.Fatalf("a history score of %d", score)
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
