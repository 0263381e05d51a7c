package outcomes

import (
	"strings"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/chess/syzygy"
	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
	"brethren/internal/game/swindle"
	"brethren/internal/testkit/testenv"
)

func TestRecognizersAgreeWithTheTables(t *testing.T) {
	tables := syzygy.Open(testenv.Data(t, "syzygy/tables"), nil)
	defer tables.Close()
	scope := Scope{Sample: 2500}
	if testing.Short() {
		scope.Sample = 300
	}
	for _, name := range Materials() {
		tally, err := Check(t.Context(), tables, name, scope)
		if err != nil || !tally.Sound() || tally.Positions != uint64(scope.Sample) {
			t.Errorf("%s: %+v, %v", name, tally, err)
		}
	}
}

func TestCheckNeedsTheTables(t *testing.T) {
	if _, err := Check(t.Context(), nil, "KRvK", Scope{Sample: 10}); err == nil || !strings.Contains(err.Error(), "KRvK") {
		t.Errorf("got %v", err)
	}
}

func TestRecognizersSaveNodes(t *testing.T) {
	pair, err := NewPair(game.Limits{Depth: 10})
	if err != nil {
		t.Fatal(err)
	}
	defer pair.Close()
	if with, without, err := pair.Nodes(t.Context(), "KPvK", 4); err != nil || with >= without {
		t.Errorf("%d nodes with them, %d without: %v", with, without, err)
	}
}

func stockfish(t *testing.T, limits uciclient.Search) Peer {
	engine, err := uciclient.Start(t.Context(), uciclient.Config{Path: testenv.Program(t, "stockfish")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(engine.Close)
	return Peer{engine, limits}
}

func TestBasicMates(t *testing.T) {
	defender, names := stockfish(t, uciclient.Search{Depth: 6}), BasicMates
	if testing.Short() {
		names = names[:1]
	}
	for _, name := range names {
		if result, err := MateBareKing(t.Context(), name, 1, game.Limits{Nodes: 30000}, defender); err != nil || len(result.Moves) != 1 {
			t.Errorf("%s: %+v, %v", name, result, err)
		}
	}
}

func TestSafeSwindlesLoseNoDrawnEnding(t *testing.T) {
	plan := SwindlePlan{
		Endings: 6, Limits: game.Limits{Nodes: 20000, Depth: 4}, Mode: swindle.Safe,
		Tables: testenv.Data(t, "syzygy/tables"), Opponent: stockfish(t, uciclient.Search{Depth: 2}),
	}
	if testing.Short() {
		plan.Endings = 1
	}
	result, err := Swindles(t.Context(), plan)
	if err != nil || result.Drawn[1][0] != 0 || len(result.Gain) != plan.Endings {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestMateFaults(t *testing.T) {
	pos, _ := chess.ParseFEN("k7/8/2K5/8/8/8/8/7R w", false)
	for want, info := range map[string]uciclient.Info{
		"":             {Score: 2, PV: []string{"c6b6", "a8b8", "h1h8"}},
		"false":        {Score: -2},
		"shorter":      {Score: 1},
		"illegal":      {Score: 2, PV: []string{"c6b7"}},
		"does not end": {Score: 2, PV: []string{"c6b6", "a8b8", "h1h7"}},
	} {
		info.IsMate = true
		if got := faultOf(pos, info, 2); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
