package suite

import (
	"context"
	"os"
	"strings"
	"testing"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/engines/delegate"
	"brethren/internal/testkit/testenv"
)

const (
	mateIn2  = "k7/8/2K5/8/8/8/8/7R w - - "
	matedIn1 = "k7/8/1K6/8/8/8/8/7R b - - "
)

// fixedSolver gives one line, whatever it is asked.
type fixedSolver api.Line

func (fixedSolver) Name() string { return "fixedSolver" }

func (p fixedSolver) Solve(context.Context, chess.Position, api.Limits) (api.Report, error) {
	return api.Report{Lines: []api.Line{api.Line(p)}}, nil
}

func score(t *testing.T, text string, solver Solver, limits api.Limits) Summary {
	t.Helper()
	problems, err := Read(strings.NewReader(text), false)
	if err != nil {
		t.Fatal(err)
	}
	summary, err := Run(t.Context(), problems, solver, limits, func(Verdict) {})
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

func TestVerdicts(t *testing.T) {
	const mate = "c6b6 a8b8 h1h8"
	for _, c := range []struct {
		record, pv           string
		mate, solved, points int
		mates                Mates
	}{
		{record: mateIn2 + "bm Kc7 Kb6", pv: "c6b6", solved: 1},
		{record: mateIn2 + "bm Kc7", pv: "c6b6"},
		{record: mateIn2 + "am Ra1+", pv: "h1a1"},
		{record: mateIn2 + "am Ra1+", pv: "h1h2", solved: 1},
		{record: mateIn2 + `bm Kb6; c0 "Kb6=10, Rh7=3"`, pv: "h1h7", points: 3},
		{record: mateIn2 + "dm 2", pv: mate, mate: 2, solved: 1, mates: Mates{Positions: 1, Found: 1, Best: 1}},
		{record: mateIn2 + "dm 2; bm Kc7", pv: mate, mate: 2, mates: Mates{Positions: 1, Found: 1, Best: 1}},
		{record: mateIn2 + "bm #2", pv: "c6b6", mates: Mates{Positions: 1}},
		{record: mateIn2 + "bm #1", pv: mate, mate: 2, mates: Mates{Positions: 1, Found: 1}},
		{record: mateIn2 + "bm #3", pv: mate, mate: 2, mates: Mates{Positions: 1, Found: 1, Shorter: 1}},
		{record: mateIn2 + "bm #2", pv: mate, mate: -2, mates: Mates{Positions: 1, False: 1, BadPVs: 1}},
		{record: mateIn2 + "bm #2", pv: "c6b6 a8b8 h1h7", mate: 2, solved: 1, mates: Mates{Positions: 1, Found: 1, Best: 1, BadPVs: 1}},
		{record: matedIn1 + "bm #-1", pv: "a8b8 h1h8", mate: -1, solved: 1, mates: Mates{Positions: 1, Found: 1, Best: 1}},
	} {
		pv := strings.Fields(c.pv)
		got := score(t, c.record, fixedSolver{Move: pv[0], PV: pv, Score: api.Score{Value: c.mate, Mate: c.mate != 0}}, api.Limits{})
		if got.Solved != c.solved || got.Points != c.points || got.Mates != c.mates {
			t.Errorf("%s with %s: got %+v", c.record, c.pv, got)
		}
	}
}

func TestBadSuitesNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "it has no positions",
		"\n" + mateIn2 + "bm Qh8": "line 2: bm: illegal move",
		mateIn2 + "dm soon":       "line 1: dm:",
		mateIn2 + `id "x"`:        "line 1: there is nothing to score",
	} {
		if _, err := Read(strings.NewReader(text), false); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestStockfishIsScored(t *testing.T) {
	engine, err := delegate.Start(t.Context(), delegate.Config{Path: testenv.Program(t, "stockfish")})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	got := score(t, mateIn2+"dm 2\n"+matedIn1+"bm #-1", Peer{engine}, api.Limits{Depth: 14})
	if got.Solved != 2 || got.Mates.BadPVs != 0 || got.Nodes == 0 || !strings.HasPrefix(got.Engine, "Stockfish") {
		t.Errorf("got %+v", got)
	}
}

func TestPublicSuitesAreRead(t *testing.T) {
	for _, name := range []string{"wac", "sts-v3", "bratko-kopec", "eigenmann-rapid", "eigenmann-endgame", "zugzwang", "mates2000", "KRvK1000", "messy/lct2"} {
		file, err := os.Open(testenv.Data(t, "suites/"+name+".epd"))
		if err != nil {
			t.Fatal(err)
		}
		problems, err := Read(file, false)
		file.Close()
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for _, p := range problems {
			if name == "sts-v3" && p.points[p.best[0]] != 10 {
				t.Errorf("%s: the best move has %d points", p.ID, p.points[p.best[0]])
			}
		}
	}
}
