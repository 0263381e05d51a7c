package batch_test

import (
	"compress/gzip"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"brethren/internal/analysis/batch"
	"brethren/internal/api"
	"brethren/internal/chess/pgn"
	"brethren/internal/testkit/testenv"
)

const (
	scholarsMate = `[Event "Café"]

{start} 1. e4 {[%eval 9.99] [%clk 0:05:00]} e5 $10 (1... c5 {sharp}) 2. Bc4 Nc6 3. Qh5 Nf6 {oops} 4. Qxf7# 1-0
`
	mateIn1 = "k7/8/1K6/8/8/8/8/7R w - -"
)

func wantAll(t *testing.T, text string, patterns ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(text), " ")
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(flat) {
			t.Errorf("no %s in:\n%s", pattern, text)
		}
	}
}

func TestAGameKeepsAllAndGainsAnalysis(t *testing.T) {
	out := analyse(t, startCluster(t), analysisOf(scholarsMate))
	wantAll(t, out, `^\[Event "Café"\]`, `\[AnalysisEngine "Brethren"\]`,
		`\{ start \} 1\. e4\S* \{ \[%eval \S+\] \[%oldeval 9\.99\] \[%clk 0:05:00\] \}`, `\$10`, `\( 1\.\.\. c5 \{ sharp \} \)`,
		`Nf6\?\? \{ \[%eval #1\] \} \{ oops \} \{ Blunder\. \S+ was best\. \} \( 3\.\.\. `, `4\. Qxf7# \{ \[%eval #0\] \} 1-0$`)
	if evals := strings.Count(out, "[%eval"); evals != 7 {
		t.Errorf("%d evaluations for 7 moves", evals)
	}
	game := testenv.Must(pgn.NewReader(strings.NewReader(out)).Next())
	white, black := testenv.Must(strconv.ParseFloat(game.Tag("WhiteAccuracy"), 64)), testenv.Must(strconv.ParseFloat(game.Tag("BlackAccuracy"), 64))
	if white < black+20 || white > 100 {
		t.Errorf("accuracies of %v and %v", white, black)
	}
}

func TestScoresAreWhitesInPGN(t *testing.T) {
	out := analyse(t, startCluster(t), analysisOf("1. f3 e5 2. g4! -- 3. h3 Qh4#"))
	wantAll(t, out, `2\. g4! \{ \[%eval #-1\] \} \{ Blunder`, `2\.\.\. -- \{ \[%eval \S+\] \} 3\.`)
}

func TestBadGamesAreCopiedThrough(t *testing.T) {
	const bad = "[Event \"bad\"]\n\n1.Ke2   e5 {as typed} *"
	file := analysisOf("1. d4 *\n\n" + bad + "\n\n[Event \"after\"]\n1. c4 *\n; the end")
	var faults []string
	file.OnFault = func(err error) { faults = append(faults, err.Error()) }
	out := analyse(t, startCluster(t), file)
	if len(faults) != 1 || !strings.HasPrefix(faults[0], `line 5: illegal move "Ke2"`) || !strings.Contains(out, "\n\n"+bad+"\n\n") {
		t.Errorf("got %q and:\n%s", faults, out)
	}
	wantAll(t, out, `1\. d4\S* \{ \[%eval.*"bad".*"after".*1\. c4\S* \{ \[%eval.*; the end$`)
}

func TestRecords(t *testing.T) {
	out := analyse(t, startCluster(t), analysisOf("# mine\n"+mateIn1+` id "a"; ce 3;`+"\nnonsense\n"+
		"k7/8/1K6/8/8/8/8/7R b - - 4 9\nk6R/8/1K6/8/8/8/8/8 b - -\nk7/2Q5/1K6/8/8/8/8/8 b - -\n4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -"))
	wantAll(t, out, `^# mine `+mateIn1+` id "a"; acd \d+; acn \d+; dm 1; pv Rh8#; Engine Brethren; nonsense `,
		`7R b - - acd \d+; acn \d+; dm -1; pv Kb8 Rh8#; Engine Brethren; hmvc 4; fmvn 9;`,
		`8 b - - acd 0; acn 0; dm 0; Engine.*8 b - - acd 0; acn 0; ce 0; Engine`, `4K3 w - - acd 4; acn \d+; ce -?\d+; pv \w`)
}

func TestSotheriPositions(t *testing.T) {
	on := startCluster(t)
	position := api.Position{Variant: "daidai"}
	start := testenv.Must(api.Run(t.Context(), on, api.Request{Position: position, Limits: api.Limits{Depth: 1}}, nil))
	file := analysisOf(start.FEN + " ;D1 58")
	file.Search = api.Request{Position: position, Limits: api.Limits{Depth: 1}}
	wantAll(t, analyse(t, on, file), ` w ; D1 58; acd 1; acn \d+; ce -?\d+; pv \w`)
}

func TestJSONHasOneResultAPositionInOrder(t *testing.T) {
	on := startCluster(t)
	on.before = func(n int64, _ api.Request) error {
		if n%10 == 1 { // which also lets later positions overtake this one
			return api.Errorf([]api.Kind{api.Busy, api.Unreachable}[n/10%2], "not now")
		}
		return nil
	}
	file := analysisOf(strings.Repeat(scholarsMate, 3))
	file.JSON = true
	lines := strings.Split(strings.TrimSpace(analyse(t, on, file)), "\n")
	if len(lines) != 3*8 {
		t.Fatalf("%d lines", len(lines))
	}
	for i, line := range lines {
		var got struct {
			api.Report
			Game, Ply    int
			Played, Mark string
			Accuracy     map[string]float64
		}
		if err := json.Unmarshal([]byte(line), &got); err != nil || got.Type != api.Result || got.Game != i/8+1 || got.Ply != i%8 {
			t.Errorf("line %d: %s, %v", i, line, err)
		}
		if over := got.Ply == 7; (got.BestMove == nil) != over || (len(got.Accuracy) == 2) != over || got.Played == "Nf6" && got.Mark != "??" {
			t.Errorf("line %d: %s", i, line)
		}
	}
}

func TestLastSearchesOnePositionWithItsHistory(t *testing.T) {
	on := startCluster(t)
	var history []string
	on.before = func(_ int64, request api.Request) error {
		history = request.Moves
		return nil
	}
	file := analysisOf("1. e4 e5 2. Nf3 Nc6 3. Ng1 *")
	file.Last, file.Search.MultiPV = true, 2
	out := analyse(t, on, file)
	if on.started.Load() != 1 || !slices.Equal(history, []string{"g1f3", "b8c6", "f3g1"}) {
		t.Errorf("%d searches, after %v", on.started.Load(), history)
	}
	wantAll(t, out, `1\. e4 e5 2\. Nf3 Nc6 3\. Ng1 \{ \[%eval \S+\] \}( \( 3\. Ng1 \S+ \{ \S+ at depth 4 \}[^)]*\)){2} \*`)
}

func TestTotalTimeIsDivided(t *testing.T) {
	on := startCluster(t)
	var mu sync.Mutex
	var minutes []int
	on.before = func(_ int64, request api.Request) error {
		mu.Lock()
		defer mu.Unlock()
		minutes = append(minutes, int((time.Duration(request.TimeMS) * time.Millisecond).Round(10*time.Minute).Minutes()))
		return nil
	}
	file := analysisOf(strings.Repeat(mateIn1+"\n", 6))
	file.TotalTime = 6 * time.Hour // the depth ends each search at once, which leaves more for the rest
	analyse(t, on, file)
	slices.Sort(minutes)
	if !slices.Equal(minutes, []int{120, 120, 180, 180, 360, 360}) {
		t.Errorf("two workers were given %v minutes", minutes)
	}
}

func TestUnusableFilesAreRefused(t *testing.T) {
	on := startCluster(t)
	endless := analysisOf(scholarsMate)
	endless.Search.Infinite = true
	var packed strings.Builder
	packer := gzip.NewWriter(&packed)
	testenv.Must(packer.Write([]byte(scholarsMate)))
	packer.Close()
	for want, file := range map[string]*batch.Analysis{
		"holds no games": analysisOf("\n"), "no game or position": analysisOf("1. e5 *"), "needs a limit": endless, "unpack": analysisOf(packed.String()),
	} {
		if _, err := file.Stream(t.Context(), on, &strings.Builder{}); api.KindOf(err) != api.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFileSaysWhatItWaitsFor(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for the next look at the cluster")
	}
	on := startWorkers(t, 1)
	other := testenv.Must(on.Start(t.Context(), api.Request{Limits: api.Limits{Infinite: true}}))
	for testenv.Must(other.Next()).Type != api.Iteration { // until it has the worker
	}
	file, told := analysisOf(mateIn1), ""
	file.OnWait = func(why string) { told = why; other.Close() }
	analyse(t, on, file)
	if !strings.Contains(told, other.ID()) {
		t.Errorf("it said %q", told)
	}
}

func TestAChess960RecordKeepsItsCastling(t *testing.T) {
	file := analysisOf("nrbkqbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBKQBRN w KQkq -")
	file.JSON = true
	wantAll(t, analyse(t, startCluster(t), file), `NRBKQBRN w GBgb - 0 1`)
}

func TestAGameThatLosesALongLineStillEnds(t *testing.T) {
	file := analysisOf("[Event \"long\"]\n\n1. e4 {" + strings.Repeat("x", 17<<20) + "} *\n\n[Event \"next\"]\n\n1. c4 *")
	if got := analyse(t, startCluster(t), file); !strings.HasPrefix(got, "[Event \"long\"]\n\n*\n\n[Event \"next\"]") {
		t.Errorf("%.200q", got)
	}
}
