package uci

import (
	"bufio"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"brethren/client"
	"brethren/internal/api"
	"brethren/internal/game/variants"
	"brethren/internal/testkit/testenv"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var small = client.Options{Workers: 1, Threads: 1, Hash: 2 << 20, Logger: slog.New(slog.DiscardHandler)}

// gui is the other end of a session.
type gui struct {
	t  *testing.T
	in io.WriteCloser

	mu    sync.Mutex
	lines []string
	read  int
}

func newGUI(t *testing.T, address string) *gui {
	fromGUI, in := io.Pipe()
	out, toGUI := io.Pipe()
	g := &gui{t: t, in: in}
	var running sync.WaitGroup
	running.Go(func() {
		defer toGUI.Close()
		Serve(t.Context(), fromGUI, toGUI, Config{Private: small, Address: address})
	})
	running.Go(func() {
		for scanner := bufio.NewScanner(out); scanner.Scan(); {
			g.mu.Lock()
			g.lines = append(g.lines, scanner.Text())
			g.mu.Unlock()
		}
	})
	t.Cleanup(func() {
		in.Close()
		running.Wait()
		if t.Failed() {
			t.Log(strings.Join(g.lines, "\n"))
		}
	})
	return g
}

// send takes commands with semicolons between them.
func (g *gui) send(commands string) {
	_, _ = io.WriteString(g.in, strings.ReplaceAll(commands, ";", "\n")+"\n")
}

// until returns the unread output, up to the line that contains the text.
func (g *gui) until(text string) (output string) {
	g.t.Helper()
	testenv.Eventually(g.t, text, func() bool {
		g.mu.Lock()
		defer g.mu.Unlock()
		at := slices.IndexFunc(g.lines[g.read:], func(line string) bool { return strings.Contains(line, text) })
		if at >= 0 {
			output = strings.Join(g.lines[g.read:g.read+at+1], "\n")
			g.read += at + 1
		}
		return at >= 0
	})
	return output
}

// move waits for a bestmove that is legal after the moves, and returns all the output.
func (g *gui) move(moves ...string) string {
	g.t.Helper()
	output := g.until("bestmove")
	words := strings.Fields(output[strings.LastIndex(output, "bestmove"):])
	played := slices.DeleteFunc(words[1:], func(word string) bool { return word == "ponder" })
	if _, _, err := variants.Read(api.Position{Moves: append(moves, played...)}); err != nil {
		g.t.Fatal(err)
	}
	return output
}

func (g *gui) expect(output string, texts ...string) {
	g.t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			g.t.Errorf("no %q in:\n%s", text, output)
		}
	}
}

func TestEveryOptionTakesItsDefault(t *testing.T) {
	g := newGUI(t, "")
	g.send("uci")
	greeting := g.until("uciok")
	for name := range strings.SplitSeq("Threads,Hash,Clear Hash,MultiPV,Ponder,Move Overhead,UCI_Chess960,UCI_ShowWDL,UCI_AnalyseMode,"+
		"UCI_Variant,SyzygyPath,Syzygy50MoveRule,SyzygyProbeDepth,EvalFile,Contempt,Swindle,Workers,Connect", ",") {
		g.expect(greeting, "option name "+name+" type")
	}
	for line := range strings.Lines(greeting) {
		if name, rest, ok := strings.Cut(line, " type "); ok && strings.Contains(rest, "default") {
			g.send("set" + name + " value " + strings.Fields(rest)[2])
		}
	}
	g.send("isready")
	if output := g.until("readyok"); output != "readyok" {
		t.Error(output)
	}
}

func TestABadCommandChangesNothing(t *testing.T) {
	damaged := filepath.Join(t.TempDir(), "my  net.nnue")
	if err := os.WriteFile(damaged, []byte("no network"), 0o600); err != nil {
		t.Fatal(err)
	}
	g := newGUI(t, "")
	g.send("setoption name MultiPV value 2;setoption name UCI_ShowWDL value true;isready")
	for command, cause := range map[string]string{
		"setoption name EvalFile value " + damaged:   "my  net.nnue",
		"setoption name MultiPV value 0":             "from 1 to",
		"setoption name Hash value 33554432;isready": "this machine has",
		"setoption name Swindle value often":         "off, safe",
		"setoption name UCI_Variant value go":        "unknown variant",
		"setoption name Connect value ftp://here":    "address",
		"setoption name Colour value red":            "Colour",
		"save":                                       "Analysis File",
		"castle":                                     "unknown command",
		"go perft -1":                                "perft depth",
	} {
		g.send(command)
		g.expect(g.until("info string error: "), cause)
	}
	g.send("joho go depth 3")
	g.expect(g.move(), "depth 3 seldepth", "multipv 2", " wdl ")
}

func TestGoAfterARejectedPosition(t *testing.T) {
	g := newGUI(t, "")
	for _, position := range []string{"position startpos moves e2e5", "position", "position startpos moves " + strings.Repeat("e2e4 ", maxLineBytes/5)} {
		g.send(position + ";go infinite")
		g.expect(g.until("bestmove"), "info string error: ", "bestmove 0000")
	}
	g.send("position startpos;go depth two")
	g.expect(g.move(), "needs a number")
}

func TestNothingLeftToSearchStillWaits(t *testing.T) {
	g := newGUI(t, "")
	for fen, last := range map[string]string{
		"6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1": "info depth 11 ",
		"7k/5Q2/6K1/8/8/8/8/8 b - - 0 1":    "score cp 0",
	} {
		for search, release := range map[string]string{"go infinite": "stop", "go ponder wtime 9000 btime 9000": "ponderhit"} {
			g.send("position fen " + fen + ";" + search)
			early := g.until(last)
			g.send("isready")
			early += g.until("readyok")
			g.send(release)
			g.until("bestmove")
			g.send("stop;isready")
			if other := early + g.until("readyok"); strings.Contains(other, "bestmove") {
				t.Errorf("%s: a bestmove out of turn in:\n%s", search, other)
			}
		}
	}
}

func TestCommandsWithNoPause(t *testing.T) {
	cluster := newRemote(t)
	for _, address := range []string{"", cluster.address} {
		g := newGUI(t, address)
		g.send("go ponder wtime 9000 btime 9000;stop;position startpos moves e2e4;go movetime 0;" +
			"position startpos;go ponder movetime 1;ponderhit;position startpos moves d2d4;go infinite;" +
			"setoption name Workers value 2;position startpos;go depth 200;quit")
		for _, moves := range [][]string{nil, {"e2e4"}, nil, {"d2d4"}, nil} {
			g.move(moves...)
		}
	}
}

func FuzzCommands(f *testing.F) {
	for _, seed := range []string{
		"position fen 8/8/8/8/8/2k5/8/K6R w - - 0 1 moves h1h3", "go ponder wtime -1e99 btime NaN searchmoves e2e4 depth",
		"setoption name Move Overhead value 5", "x y go perft 3", "position startpos moves O-O",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		c := parseCommand(line)
		parseOption(c.rest)
		s := newSession(io.Discard, Config{Private: small})
		if s.setPosition(c.rest) == nil && s.draw() != nil {
			t.Error("an accepted position cannot be drawn")
		}
		if parsed, _ := parseGo(c.rest); parsed.None() || parsed.TimeMS < 0 || parsed.Depth < 0 || parsed.Mate < 0 {
			t.Errorf("limits %+v", parsed.Limits)
		}
	})
}

func TestAnalysisGoesOnFromWhatAnEarlierEngineKept(t *testing.T) {
	defer func(options client.Options) { small = options }(small)
	small.StateDir = t.TempDir()
	const start = "setoption name MultiPV value 2;position startpos moves e2e4;go infinite"
	t.Run("first", func(t *testing.T) {
		g := newGUI(t, "")
		g.send(start)
		g.until("info depth 10 seldepth")
	})
	g := newGUI(t, "")
	g.send(start)
	g.until("an earlier search")
	if lines := strings.Split(g.until("multipv 2"), "\n"); len(lines) != 2 || !regexp.MustCompile(`^info depth \d\d .* score .* pv `).MatchString(lines[0]) {
		t.Errorf("the analysis began with %q", lines)
	}
}
