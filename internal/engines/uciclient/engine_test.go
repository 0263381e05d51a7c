package uciclient

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"brethren/internal/testkit/testenv"
)

// The test binary plays the engine, with the habit that its argument names.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "fake-engine" {
		fakeEngine(os.Args[2])
		return
	}
	goleak.VerifyTestMain(m)
}

func fakeEngine(habit string) {
	var heard []string
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		heard = append(heard, lines.Text())
		switch word, _ := nextWord(lines.Text()); {
		case habit == "mute":
		case word == "uci":
			fmt.Print("a banner\r\nid name Fake 1.0\r\noption name Move Overhead type spin\r\nuciok\r\n")
		case word == "isready":
			fmt.Println("readyok")
		case word == "go" && habit == "crash":
			os.Exit(3)
		case word == "go" && habit == "echo":
			fmt.Printf("info string %s\nbestmove e2e4 ponder e7e5\n", strings.Join(heard[1:], "|"))
		case word == "go":
			fmt.Println("info depth 1 score cp 5 pv d2d4")
		case word == "stop" && habit == "patient":
			fmt.Println("bestmove d2d4")
		}
	}
}

func fake(habit string) Config { return Config{Path: os.Args[0], Args: []string{"fake-engine", habit}} }

func start(t *testing.T, config Config) *Process {
	t.Helper()
	engine, err := Start(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(engine.Close)
	return engine
}

func TestCommandsAsTheEngineHearsThem(t *testing.T) {
	config := fake("echo")
	config.Options = []Option{{"move overhead", "7"}}
	engine := start(t, config)
	var heard string
	result, err := engine.Go(t.Context(), Search{
		Moves: []string{"a2a3", "a7a6"}, Depth: 3, Nodes: 9, SearchMoves: []string{"e2e4"},
		Clocks: &Clocks{White: time.Second, BlackIncrement: 50 * time.Millisecond, MovesToGo: 4},
		OnInfo: func(info Info) { heard = info.Text },
	})
	const want = "setoption name move overhead value 7|isready|position startpos moves a2a3 a7a6|" +
		"go wtime 1000 btime 1 binc 50 movestogo 4 depth 3 nodes 9 searchmoves e2e4"
	if err != nil || heard != want || result.BestMove != "e2e4" || result.Ponder != "e7e5" || engine.Name() != "Fake 1.0" {
		t.Errorf("%s heard %q, and gave %+v, %v", engine.Name(), heard, result, err)
	}
	if _, err := engine.Go(t.Context(), Search{FEN: "8/8\nquit"}); err == nil {
		t.Error("a line break was sent")
	}
}

func TestStartFailsClearly(t *testing.T) {
	mute, unknown := fake("mute"), fake("echo")
	mute.Patience, unknown.Options = 50*time.Millisecond, []Option{{"Hash", "1"}}
	for want, config := range map[string]Config{"did not answer": mute, `no option "Hash"`: unknown, "no-such-engine": {Path: "no-such-engine"}} {
		if _, err := Start(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestACrashIsNotAHang(t *testing.T) {
	if _, err := start(t, fake("crash")).Go(t.Context(), Search{Depth: 1}); !errors.Is(err, ErrCrashed) || !strings.Contains(err.Error(), "3") {
		t.Errorf("a crash gives %v", err)
	}
	if _, err := start(t, fake("deaf")).Go(t.Context(), Search{Timeout: 20 * time.Millisecond}); !errors.Is(err, ErrTimeout) {
		t.Errorf("a hang gives %v", err)
	}
}

func TestTheContextStopsASearch(t *testing.T) {
	stopped := func(engine *Process) (Result, error) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		return engine.Go(ctx, Search{Infinite: true, OnInfo: func(Info) { cancel() }})
	}
	if result, err := stopped(start(t, fake("patient"))); err != nil || result.BestMove != "d2d4" || result.Lines[0].Score != 5 {
		t.Errorf("got %+v, %v", result, err)
	}
	deaf := start(t, fake("deaf"))
	deaf.patience = 20 * time.Millisecond
	if _, err := stopped(deaf); !errors.Is(err, ErrTimeout) {
		t.Errorf("an engine that ignores stop gives %v", err)
	}
}

func TestParseInfo(t *testing.T) {
	for line, want := range map[string]Info{
		"depth 7 seldepth 9 multipv 2 score cp -31 upperbound wdl 1 2 997 nodes 50 nps 9 hashfull 3 tbhits 4 time 12 pv e2e4 e7e8q": {
			Depth: 7, SelDepth: 9, MultiPV: 2, HasScore: true, Score: -31, UpperBound: true,
			Nodes: 50, TablebaseHits: 4, PV: []string{"e2e4", "e7e8q"},
		},
		" pv a2a3\tscore  mate -2 ebf 1.5 nodes": {MultiPV: 1, HasScore: true, IsMate: true, Score: -2, PV: []string{"a2a3"}},
		"string depth 5 score cp 1":              {MultiPV: 1, Text: "depth 5 score cp 1"},
	} {
		if got := parseInfo(line); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, want %+v", line, got, want)
		}
	}
}

func TestStockfishGivesItsLines(t *testing.T) {
	engine := start(t, Config{Path: testenv.Program(t, "stockfish"), Options: []Option{{"MultiPV", "3"}}})
	result, err := engine.Go(t.Context(), Search{FEN: "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", Depth: 4})
	if err != nil || result.BestMove != "a1a8" || len(result.Lines) != 3 || !result.Lines[0].IsMate || result.Lines[1].IsMate || result.Nodes == 0 {
		t.Errorf("got %+v, %v", result, err)
	}
	engine.Close()
	if engine.CPUTime() <= 0 {
		t.Error("it used no processor time")
	}
}
