package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/variants"
	"brethren/internal/testkit/testenv"
)

const caseDepth = 5

// awkward is an input of a kind that has broken other engines, and the right answer.
type awkward struct {
	name, fen, moves string
	chess960, atOnce bool
	multiPV          int
	searchMoves      string

	refused, over bool
	legal, lines  int
	best, score   string
}

var awkwardInputs = []awkward{
	{name: "a castling right with no rook", fen: "3qk1nb/1p3p2/p1r1p1p1/3p4/3P4/2N1BP2/PPPQ1P2/R3K3 w Qk - 0 15", legal: 26},
	{name: "a missing king", fen: "4k3/8/8/8/8/8/8/8 w - - 0 1", refused: true},
	{name: "the waiting side in check", fen: "8/pp5p/kqp5/2P1Br2/5Pb1/P1NQ4/1P4PP/2K2BbR w - - 0 1", refused: true},
	{name: "an unreachable check", fen: "B6b/8/8/8/2K5/5k2/8/b6B b - - 0 1", legal: 6},
	{name: "en passant with no pawn", fen: "rnbqkb1r/ppp3pp/3p1n2/3P4/8/2P5/PP3PPP/RNBQKB1R w KQkq e6", legal: 36},
	{name: "forty men", fen: "rnbqkbnr/pppppppp/pppp4/8/8/4PPPP/PPPPPPPP/RNBQKBNR w - - 0 1", refused: true},
	{name: "a pawn on the first rank", fen: "4k3/8/8/8/8/8/8/P3K3 w - - 0 1", refused: true},
	{name: "218 moves", fen: "3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - -", legal: 218, score: "mate 1"},
	{name: "a very long game", moves: strings.Repeat("g1f3 g8f6 f3g1 f6g8 ", 4000)},
	{name: "stalemate", fen: "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", over: true, score: "cp 0"},
	{name: "checkmate", moves: "f2f3 e7e5 g2g4 d8h4", over: true, score: "mate 0"},
	{name: "a threefold repetition", fen: "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", moves: strings.Repeat("e1e2 g8h8 e2e1 h8g8 ", 2), best: "a1a8"},
	{name: "the clock at 100", fen: "4k3/8/8/3q4/4P3/8/4P3/4K3 w - - 100 90", best: "e4d5"},
	{name: "one repetition", fen: "8/5K1k/N4R2/P6P/8/8/1P5P/8 b - - 33 66", moves: "h7h8 f6g6 h8h7 g6f6", score: "mate -1"},
	{name: "mate on the hundredth half-move", fen: "8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 99 113", best: "g3h3", score: "mate 1"},
	{name: "no time", atOnce: true},
	{name: "illegal searchmoves", searchMoves: "e2e5"},
	{name: "some illegal searchmoves", searchMoves: "e2e5 a2a3", best: "a2a3"},
	{name: "more lines than moves", fen: "r1bqkb1r/ppp2ppp/5n2/nB1Pp1N1/8/8/PPPP1PPP/RNBQK2R b KQkq - 2 6", multiPV: 10, lines: 6},
	{name: "the king castles in place", fen: "2Rnb1kr/5ppp/8/q3p3/p3P3/4P3/6PP/1Q3BKR b Hh - 0 15", chess960: true, legal: 27, searchMoves: "g8h8", best: "g8h8"},
}

// outcome is an answer, whichever way it came.
type outcome struct {
	refused, warned    bool
	legal, depth       int
	best, score, shown string
	lines              [][]string
}

func TestAwkwardInputs(t *testing.T) {
	url := serveCluster(t)
	ways := map[string]func(*testing.T, awkward) outcome{
		"UCI": throughUCI, "command line": throughCommandLine,
		"HTTP": func(t *testing.T, input awkward) outcome { return throughHTTP(t, url, input) },
	}
	for _, input := range awkwardInputs {
		for way, ask := range ways {
			t.Run(input.name+"/"+way, func(t *testing.T) { input.check(t, ask(t, input)) })
		}
	}
}

func (a awkward) position() api.Position {
	return api.Position{FEN: a.fen, Moves: strings.Fields(a.moves), Chess960: a.chess960}
}

func (a awkward) check(t *testing.T, got outcome) {
	wrong := got.refused != a.refused || (got.best == "") != (a.over || a.refused) ||
		!a.refused && got.warned != strings.Contains(a.searchMoves, "e2e5") ||
		a.legal > 0 && got.legal != a.legal || a.best != "" && got.best != a.best || a.score != "" && got.score != a.score ||
		a.lines > 0 && (len(got.lines) != a.lines || got.depth != caseDepth)
	if wrong {
		t.Fatalf("got %+v", got)
	}
	if got.best == "" {
		return
	}
	_, root, err := variants.Read(a.position())
	if err != nil {
		t.Fatal(err)
	}
	checkLegal(t, root, []string{got.best})
	var firsts []string
	for _, line := range got.lines {
		checkLegal(t, root, line)
		if slices.Contains(firsts, line[0]) {
			t.Errorf("two lines start with %s", line[0])
		}
		firsts = append(firsts, line[0])
	}
}

func checkLegal(t *testing.T, board game.Position, line []string) {
	for _, text := range line {
		move, err := board.ParseMove(text)
		if err != nil {
			t.Fatalf("%v: %v", line, err)
		}
		board = board.Play(move)
	}
}

var (
	scoredLine = regexp.MustCompile(`(?m)^info depth (\d+) (?:seldepth \d+ multipv (\d+) )?score (\w+ -?\d+)(?:.* pv (.*))?$`)
	uciEnding  = regexp.MustCompile(`(?s)(?:Nodes searched: (\d+)\n.*)?bestmove (\w+).*`)
)

// throughUCI sends no greeting, and has CRLF and extra spaces.
func throughUCI(t *testing.T, a awkward) outcome {
	position, limit := "startpos", fmt.Sprint("depth ", caseDepth)
	if a.fen != "" {
		position = "fen  " + a.fen
	}
	if a.atOnce {
		limit = "wtime -50 btime 1000"
	}
	run := typeIn(t, fmt.Sprintf("setoption name UCI_Chess960 value %v\r\nsetoption name multipv value %d\r\n"+
		" position  %s moves %s\r\nisready\r\ngo perft 1\r\ngo %s searchmoves %s \r\n", a.chess960, max(a.multiPV, 1), position, a.moves, limit, a.searchMoves))
	if strings.Count(run.stdout, "bestmove") != 1 || !strings.Contains(run.stdout, "readyok") {
		t.Fatalf("%+v", run)
	}
	ending := uciEnding.FindStringSubmatch(run.stdout)
	got := outcome{shown: run.stdout, warned: strings.Contains(run.stdout, "info string error: "), best: strings.TrimPrefix(ending[2], "0000")}
	got.refused = got.warned && got.best == ""
	got.legal, _ = strconv.Atoi(ending[1])
	for _, info := range scoredLine.FindAllStringSubmatch(run.stdout, -1) {
		if cmp.Or(info[2], "1") == "1" {
			got.score, got.lines = info[3], nil
		}
		got.depth, _ = strconv.Atoi(info[1])
		got.lines = append(got.lines, strings.Fields(info[4]))
	}
	return got
}

func throughCommandLine(t *testing.T, a awkward) outcome {
	position := []string{cmp.Or(a.fen, "startpos"), "--moves", a.moves, fmt.Sprint("--chess960=", a.chess960)}
	limit := fmt.Sprint("--depth=", caseDepth)
	if a.atOnce {
		limit = "--time=0"
	}
	perft := typeIn(t, "", append([]string{"perft", "--depth=1"}, position...)...)
	run := typeIn(t, "", append([]string{"analyse", "--json", limit, fmt.Sprint("--multipv=", a.multiPV), "--searchmoves", a.searchMoves}, position...)...)
	if run.status == exitUsage && perft.status == exitUsage {
		return outcome{refused: true, shown: run.stderr}
	}
	got := outcomeOf(run.result(t))
	got.legal, _ = strconv.Atoi(perft.lastLine())
	got.warned = strings.Contains(run.stderr, "warning")
	return got
}

// throughHTTP polls, as a script with curl does.
func throughHTTP(t *testing.T, url string, a awkward) outcome {
	request := map[string]any{
		"fen": a.fen, "moves": strings.Fields(a.moves), "chess960": a.chess960, "time_ms": 0, "depth": caseDepth,
		"multipv": a.multiPV, "searchmoves": strings.Fields(a.searchMoves),
	}
	if a.atOnce {
		request["depth"] = 0
	}
	var started struct{ ID, Error string }
	if status, _ := callJSON(t, url+"/api/v1/searches", request, &started); status == http.StatusBadRequest {
		return outcome{refused: started.Error != ""}
	}
	var report api.Report
	testenv.Eventually(t, "the result", func() bool {
		callJSON(t, url+"/api/v1/searches/"+started.ID, nil, &report)
		return report.Type == api.Result
	})
	var replayed struct{ Legal []any }
	callJSON(t, url+"/api/v1/positions", a.position(), &replayed)
	_, events := callJSON(t, url+"/api/v1/searches/"+started.ID+"/events", nil, nil)
	got := outcomeOf(report)
	got.legal, got.warned = len(replayed.Legal), strings.Contains(events, `"type":"warning"`)
	if a.atOnce && report.TimeMS >= api.DefaultTimeMS {
		t.Errorf("no time was taken for no limit")
	}
	return got
}

func callJSON(t *testing.T, url string, request, answer any) (status int, text string) {
	method, body := "GET", new(bytes.Buffer)
	if request != nil {
		method = "POST"
		_ = json.NewEncoder(body).Encode(request)
	}
	call, _ := http.NewRequest(method, url, body)
	response, err := http.DefaultClient.Do(call)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var got bytes.Buffer
	_, err = got.ReadFrom(response.Body)
	if err == nil && answer != nil {
		err = json.Unmarshal(got.Bytes(), answer)
	}
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, got.String()
}

func outcomeOf(result api.Report) outcome {
	got := outcome{depth: result.Depth, score: map[string]string{api.Checkmate: "mate 0", api.Stalemate: "cp 0"}[result.Outcome]}
	if result.BestMove != nil {
		score := result.Lines[0].Score
		got.best, got.score = *result.BestMove, fmt.Sprint(map[bool]string{true: "mate ", false: "cp "}[score.Mate], score.Value)
	}
	for _, line := range result.Lines {
		got.lines = append(got.lines, line.PV)
	}
	return got
}

func TestTablebaseRoots(t *testing.T) {
	analyse := func(fen string, args ...string) api.Report {
		return typeIn(t, "", append([]string{"analyse", fen, "--json", "--syzygy", testenv.Data(t, "syzygy/tables")}, args...)...).result(t)
	}
	const rookEnding = "8/8/8/4k3/8/8/8/R3K3 w - - 0 1"
	if result := analyse(rookEnding, "--depth=3", "--multipv=50"); len(result.Lines) != 15 || result.TablebaseHits == 0 {
		t.Errorf("%d of 15 lines, and %d hits", len(result.Lines), result.TablebaseHits)
	}
	if result := analyse(rookEnding, "--depth=4", "--moves", "Ra2 Ke6 Ra1 Ke5"); !variants.GameScore(result.Lines[0].Score).IsWin() {
		t.Errorf("after a repetition the score is %v", result.Lines[0].Score)
	}
	if result := analyse("8/8/8/8/8/8/2k5/R3K3 b Q - 0 1", "--depth=1"); result.TablebaseHits != 0 {
		t.Errorf("%d hits while White may castle", result.TablebaseHits)
	}
}
