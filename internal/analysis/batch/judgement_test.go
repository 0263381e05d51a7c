package batch_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"brethren/internal/api"
)

func TestAGameThatEndsInADrawByRuleIsScoredAsOne(t *testing.T) {
	const queenUp = `[FEN "6k1/5ppp/8/8/8/8/P4PPP/1Q4K1 w - - `
	on := startCluster(t)
	wantAll(t, analyse(t, on, analysisOf(queenUp+`98 70"] 70. Qa1 Kf8 1/2-1/2`)),
		`70\. Qa1\?\? \{ \[%eval -?0\.0\d\] \} \{ Blunder`, `70\.\.\. Kf8 \{ \[%eval 0\.00\] \} 1/2-1/2`)
	const shuffle = `[FEN "6k1/5pp1/7p/8/8/7P/P4PP1/3Q2K1 b - - 0 1"] 1... Kf8 2. Qc2 Kg8 3. Qd1 Kf8 4. Qc2 Kg8 5. Qd1 `
	wantAll(t, analyse(t, on, analysisOf(shuffle+"1/2-1/2")), `5\. Qd1\?\? \{ \[%eval 0\.00\] \}`)
	// Nobody claimed the draw, and Black lost.
	wantAll(t, analyse(t, on, analysisOf(queenUp+`98 70"] 70. Qa1 Kf8 1-0`)), `70\.\.\. Kf8 \{ \[%eval [1-9]\S+\] \} 1-0`)
}

// scripted gives each position the best move and score that a script has for its moves.
type scripted struct {
	api.Cluster
	script map[string]api.Line

	mu     sync.Mutex
	limits map[string]api.Limits
}

type oneReport struct {
	api.Stream
	report api.Report
}

func (s oneReport) Next() (api.Report, error) { return s.report, nil }
func (oneReport) Close()                      {}

func (s *scripted) Start(_ context.Context, request api.Request) (api.Stream, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	moves := strings.Join(request.Moves, " ")
	s.limits[moves] = request.Limits
	return oneReport{report: api.Report{Type: api.Result, Depth: 9, Lines: []api.Line{s.script[moves]}}}, nil
}

func TestAMarkIsCheckedBySearchingTheBetterMove(t *testing.T) {
	best := func(move string, score api.Score) api.Line {
		return api.Line{Move: move, SAN: []string{move}, Score: score}
	}
	mates := api.Score{Value: 2, Mate: true}
	for want, afterBetter := range map[string]api.Score{`Nf3 \{ \[%eval #-2\] \} \*`: mates, `Nf3\?\? `: {}} {
		on := &scripted{Cluster: startWorkers(t, 1), limits: map[string]api.Limits{}, script: map[string]api.Line{
			"": best("b1c3", api.Score{}), "g1f3": best("e7e5", mates),
			"b1c3": best("e7e5", afterBetter),
		}}
		file := analysisOf("1. Nf3")
		file.Search.Limits = api.Limits{TimeMS: 50}
		wantAll(t, analyse(t, on, file), want)
		if got := on.limits["b1c3"]; got != (api.Limits{Depth: 9, TimeMS: 100}) {
			t.Errorf("the better move was searched with %+v", got)
		}
	}
}

// twoEngines has a worker of each, and its second scores every position as lost for White.
type twoEngines struct{ api.Cluster }

func (twoEngines) Status(context.Context) (api.Status, error) {
	return api.Status{Workers: []api.Worker{{Engine: api.OwnEngine}, {Engine: "Gloomy"}}}, nil
}

func (twoEngines) Announce(context.Context, api.Demand) error { return nil }

func (twoEngines) Start(_ context.Context, request api.Request) (api.Stream, error) {
	report := api.Report{Type: api.Result, Depth: 4, Engine: api.OwnEngine, Lines: []api.Line{{Move: "b1c3", SAN: []string{"Nc3"}}}}
	if request.Engine == "Gloomy" || slices.Contains(request.Moves, "g1f3") {
		report.Engine, report.Lines[0].Score.Value = "Gloomy", 200
	}
	return oneReport{report: report}, nil
}

func TestTwoEnginesDisagreementIsNoMistake(t *testing.T) {
	wantAll(t, analyse(t, twoEngines{}, analysisOf("1. Nf3")), `"Brethren, Gloomy"\] 1\. Nf3 \{ \[%eval -2\.00\] \} \*`)
}

func TestNoMoveIsMarkedWhenEveryMoveIsMated(t *testing.T) {
	// Every move is mated in 2, but after e4 only by the quiet Kg3.
	file := analysisOf(`[FEN "2r5/1p1n3p/1p1p1p2/3PpPk1/PP4P1/2P2P2/2B2KP1/7R b - - 0 1"] 1... Rxc3 2. Kg3 Rxc2 3. Rh5# 1-0`)
	file.Search.Depth = 12
	wantAll(t, analyse(t, startWorkers(t, 1), file), `\[BlackMistakes "0"\] \[BlackBlunders "0"\]`, `1\.\.\. Rxc3 \{`)
}

func TestPlayersMarksAreCounted(t *testing.T) {
	on := startCluster(t)
	const game = `[FEN "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3"] 3... Nf6 4. Qxf7# 1-0`
	file := analysisOf(game)
	file.Search.MultiPV = 3
	wantAll(t, analyse(t, on, file), `\[WhiteInaccuracies "0"\] \[WhiteMistakes "0"\] \[WhiteBlunders "0"\]`,
		`\[BlackInaccuracies "0"\] \[BlackMistakes "0"\] \[BlackBlunders "1"\]`,
		`was best\. \}( \( 3\.\.\. \S+ \{ \S+ at depth 4 \}[^)]*\)){3} 4\. Qxf7# \{ \[%eval #0\] \} 1-0$`)
	file = analysisOf(game)
	file.JSON = true
	wantAll(t, analyse(t, on, file), `"marks":\{"black":\{"blunders":1,"inaccuracies":0,"mistakes":0\},"white":\{"blunders":0,`)
}

func TestVariationsAreAnalysedWhenAsked(t *testing.T) {
	const game = "1. e4 e5 2. Qh5 Nc6 (2... Ke7 3. Qxe5# (3. Nf3)) *"
	on := startCluster(t)
	wantAll(t, analyse(t, on, analysisOf(game)), `\( 2\.\.\. Ke7 3\. Qxe5# \( 3\. Nf3 \) \)`)
	file := analysisOf(game)
	file.Variations = true
	wantAll(t, analyse(t, on, file), `\[BlackBlunders "0"\]`, `\( 2\.\.\. Ke7\?\? \{ \[%eval #1\] \} \{ Blunder`,
		`3\. Qxe5# \{ \[%eval #0\] \} \( 3\. Nf3\?\? \{ \[%eval \S+\] \} \{ Blunder\. Qxe5# was best\. \} \( 3\. Qxe5# \) \)`)

	file.JSON = true
	var places [][2]int
	for line := range strings.Lines(analyse(t, on, file)) {
		var got struct{ Variation, Ply int }
		if err := json.Unmarshal([]byte(line), &got); err != nil {
			t.Fatal(err)
		}
		places = append(places, [2]int{got.Variation, got.Ply})
	}
	if want := [][2]int{{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}, {1, 3}, {1, 4}, {1, 5}, {2, 4}, {2, 5}}; !slices.Equal(places, want) {
		t.Errorf("got the variations and plies %v", places)
	}

	file.JSON, file.Last = false, true
	wantAll(t, analyse(t, on, file), `2\. Qh5 Nc6 \{ \[%eval`, `Ke7 3\. Qxe5# \{ \[%eval #0\] \} \( 3\. Nf3 \{ \[%eval \S+\] \} \( 3\. Nf3 \S+ \{`)
}

func TestTotalTimeLeavesOutWaiting(t *testing.T) {
	const total = time.Second
	on := startWorkers(t, 1)
	var began time.Time
	var given []int64
	on.before = func(n int64, request api.Request) error {
		if n == 1 {
			began = time.Now()
		}
		if time.Since(began) < total {
			return api.Errorf(api.Busy, "not now")
		}
		given = append(given, request.TimeMS)
		return nil
	}
	file := analysisOf(strings.Repeat(mateIn1+"\n", 2))
	file.TotalTime = total
	analyse(t, on, file)
	if len(given) != 2 || given[0] != 500 || given[1] < 300 {
		t.Errorf("the positions were given %v ms", given)
	}
}
