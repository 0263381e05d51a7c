package uci

import (
	"strconv"
	"strings"
	"testing"

	"brethren/internal/testkit/testenv"
)

// lastScore sends a search, and returns its best move and its score. A mate counts as 32,000.
func (g *gui) lastScore(commands string) (move string, centipawns int) {
	g.t.Helper()
	g.send(commands)
	output := g.until("bestmove")
	score := strings.Fields(output[strings.LastIndex(output, " score "):])
	centipawns = testenv.Must(strconv.Atoi(score[2]))
	if score[1] == "mate" {
		centipawns = max(-1, min(1, centipawns)) * 32000
	}
	return strings.Fields(output[strings.LastIndex(output, "bestmove"):])[1], centipawns
}

func TestADrawInAnotherGameDoesNotSpoilAWin(t *testing.T) {
	const skewer = "position fen R7/P4k2/8/8/8/8/r7/6K1 w - - "
	for _, workers := range []string{"1", "3"} {
		g := newGUI(t, "")
		g.send("setoption name Hash value 16;setoption name Workers value " + workers)
		for _, drawn := range []string{
			skewer + "98 90",
			skewer + "96 90",
			"position fen 7R/P5k1/8/8/8/8/r7/6K1 w - - 0 1 moves h8b8 g7h7 b8h8 h7g7 h8a8 g7f7",
		} {
			move, score := g.lastScore(drawn + ";go depth 24 nodes 150000")
			if move == "a8h8" && score > 1 {
				t.Errorf("%s workers, %s: %s scores %d", workers, drawn, move, score)
			}
		}
		move, score := g.lastScore(skewer + "0 90;go depth 18")
		if move != "a8h8" || score < 300 {
			t.Errorf("%s workers: %s scores %d", workers, move, score)
		}
	}
}

func TestARoundedDTZIsNoWin(t *testing.T) {
	g := newGUI(t, "")
	g.send("setoption name SyzygyPath value " + testenv.Data(t, "syzygy/tables"))
	for clock, wins := range map[string]bool{"53": true, "54": false} {
		_, score := g.lastScore("position fen 8/8/6k1/3B4/3K4/4N3/8/8 w - - " + clock + " 106;go depth 6")
		if wins && score < 20000 || !wins && max(score, -score) > 2 {
			t.Errorf("with the clock at %s, the score is %d", clock, score)
		}
	}
}
