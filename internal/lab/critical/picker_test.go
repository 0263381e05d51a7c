package critical

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/chess/epd"
	"brethren/internal/game"
	"brethren/internal/lab/bench"
	"brethren/internal/parallel/split"
	"brethren/internal/testkit/testenv"
	"brethren/search"
)

// White mates by Qxh7+, which a short search misses. The scores show White's error only in the second game.
const (
	sacrifice = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 0 1"
	start     = `[FEN "` + sacrifice + "\"]\n\n1. a3 { +0.00/5 } a6 { +0.00/5 } "
	games     = start + "2. b3 { -0.10/5 } *\n\n" + start + "2. b3 { -1.00/5 } *\n"
)

// judge prefers one move to all others, by a margin.
type judge struct {
	best     game.Move
	margin   game.Score
	searches int
}

func (j *judge) Search(_ context.Context, task split.Task, _ func(split.EngineUpdate)) (result split.Iteration, _ error) {
	j.searches++
	for _, move := range task.Moves {
		if move == j.best {
			result.Lines = slices.Insert(result.Lines, 0, game.Line{PV: []game.Move{move}, Score: j.margin})
		} else {
			result.Lines = append(result.Lines, game.Line{PV: []game.Move{move}})
		}
	}
	result.Lines = result.Lines[:min(task.MultiPV, len(result.Lines))]
	return result, nil
}

func TestAPositionIsPickedOnlyIfBothEnginesAgreeLate(t *testing.T) {
	position := testenv.Must(chess.ParseFEN(sacrifice, false))
	for name, c := range map[string]struct {
		best        string
		margin      game.Score
		least, most uint64
		picked      bool
	}{
		"critical":              {"Qxh7+", 200, 1000, 5_000_000, true},
		"too small a gain":      {"Qxh7+", mistakeLoss - 1, 1000, 5_000_000, false},
		"found too soon":        {"Qxh7+", 200, 5_000_000, 6_000_000, false},
		"our search disagrees":  {"a4", 200, 1000, 50_000, false},
		"the game was not open": {"Qxh7+", decidedScore + 1, 1000, 5_000_000, false},
	} {
		runner := testenv.Must(bench.NewRunner(search.Config{}, 4))
		j := &judge{best: game.Move(testenv.Must(position.ParseMove(c.best))), margin: c.margin}
		picker := Picker{Runner: runner, Judge: j, Least: c.least, Most: c.most}
		var found []epd.Record
		err := picker.Pick(t.Context(), strings.NewReader(games), 1, func(number int, records []epd.Record) error {
			if number == 1 && j.searches > 0 {
				t.Errorf("%s: a move that lost nothing was searched", name)
			}
			found = append(found, records...)
			return nil
		})
		runner.Close()
		if err != nil || (len(found) == 1) != c.picked {
			t.Fatalf("%s: got %v and %v", name, found, err)
		}
		for _, record := range found {
			if nodes, _ := strconv.ParseUint(record.Value("acn"), 10, 64); record.FEN() != sacrifice || record.Value("bm") != "Qxh7+" || nodes < c.least || nodes > c.most {
				t.Errorf("%s: got %v", name, record)
			}
		}
	}
}
