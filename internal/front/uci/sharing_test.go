package uci

import (
	"strings"
	"testing"
)

func TestPonderingEnginesDoNotKeepAMoveWaiting(t *testing.T) {
	const clock = "wtime 3600000 btime 3600000"
	r := newRemote(t)
	var pondering []*gui
	for i := range 3 {
		g := newGUI(t, r.address)
		g.send("go ponder depth 60 " + clock)
		g.until([]string{"info depth", "waiting", "waiting"}[i])
		pondering = append(pondering, g)
	}
	g := newGUI(t, r.address)
	g.send("go depth 5 " + clock)
	if output := g.move(); strings.Contains(output, "waiting") || strings.Contains(output, "locally") {
		t.Error(output)
	}
	pondering[2].send("ponderhit")
	if output := pondering[2].until("info depth 3"); strings.Contains(output, "locally") {
		t.Error(output)
	}
	pondering[2].send("stop")
}

func TestTwoAnalysesBothDeepenOnOneWorker(t *testing.T) {
	r := newRemote(t)
	first, second := newGUI(t, r.address), newGUI(t, r.address)
	first.send("go infinite")
	first.until("info depth 5")
	second.send("position startpos moves e2e4;go infinite")
	output := second.until("info depth 5") + first.until("waiting") + first.until("info depth")
	if strings.Contains(output, "locally") {
		t.Error(output)
	}
}
