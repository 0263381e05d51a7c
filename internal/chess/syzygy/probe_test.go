package syzygy

import (
	"bytes"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/chess/epd"
	"brethren/internal/lab/endings"
	"brethren/internal/testkit/testenv"
)

var oraclePositions = flag.Int("positions", 600, "how many random positions to compare with python-chess")

// open returns the tables of some folders, and a function that closes them and
// gives their warnings.
func open(t testing.TB, folders string) (*Tables, func() string) {
	var log bytes.Buffer
	tables := Open(folders, slog.New(slog.NewTextHandler(&log, nil)))
	t.Cleanup(func() { tables.Close() })
	return tables, func() string {
		if err := tables.Close(); err != nil {
			t.Error(err)
		}
		return log.String()
	}
}

func position(t testing.TB, fen string) *chess.Position {
	t.Helper()
	pos, err := chess.ParseFEN(fen, false)
	if err != nil {
		t.Fatal(err)
	}
	return &pos
}

func expect(t *testing.T, tables *Tables, pos *chess.Position, wantWDL, wantDTZ string) {
	t.Helper()
	wdl, okWDL := tables.WDL(pos)
	dtz, okDTZ := tables.DTZ(pos)
	if !okWDL || !okDTZ || strconv.Itoa(int(wdl)) != wantWDL || strconv.Itoa(dtz) != wantDTZ {
		t.Fatalf("%s: WDL %d (%t), DTZ %d (%t); want %s, %s", pos.FEN(), wdl, okWDL, dtz, okDTZ, wantWDL, wantDTZ)
	}
}

func TestExpectedValues(t *testing.T) {
	tables, _ := open(t, testenv.Data(t, "syzygy/tables"))
	records, err := epd.ReadFile(testenv.Data(t, "syzygy/expected/endgame.epd"))
	if err != nil || len(records) == 0 {
		t.Fatalf("%d records: %v", len(records), err)
	}
	for _, record := range records {
		pos := position(t, record.FEN())
		expect(t, tables, pos, record.Value("wdl"), record.Value("dtz"))
		stored, _ := tables.storedWDL(tables.files[wdlFile][material(pos.Material())], pos)
		if want := record.Value("wdl_table"); strconv.Itoa(int(stored)) != want {
			t.Errorf("%s: stored %d, want %s", pos.FEN(), stored, want)
		}
	}
}

// randomPosition makes a double step where that allows a capture en passant.
func randomPosition(name string, rng *rand.Rand) chess.Position {
	if rng.IntN(2) == 0 {
		white, black, _ := strings.Cut(name, "v")
		name = black + "v" + white
	}
	pos := endings.Random(name, rng)
	for _, move := range pos.LegalMoves() {
		if next := pos.Play(move); next.EnPassant() != chess.NoSquare {
			return next
		}
	}
	return pos
}

func TestAgreesWithPythonChess(t *testing.T) {
	folder := testenv.Data(t, "syzygy/tables")
	oracle := exec.Command(testenv.Python(t), "testdata/oracle.py", folder)
	tables, warnings := open(t, folder)
	names := tables.Names()
	for _, name := range names { // the large tables, and en passant, deserve more
		if len(name) > len("KRvKR") || name == "KPvKP" {
			names = append(names, name, name, name)
		}
	}
	rng := rand.New(rand.NewPCG(5, 5))
	positions := make([]chess.Position, *oraclePositions)
	var fens strings.Builder
	for i := range positions {
		positions[i] = randomPosition(names[i%len(names)], rng)
		fmt.Fprintln(&fens, positions[i].FEN())
	}
	oracle.Stdin = strings.NewReader(fens.String())
	output, err := oracle.Output()
	answers := strings.Fields(string(output))
	if err != nil || len(answers) != 2*len(positions) {
		t.Fatalf("python-chess gave %d values: %v", len(answers), err)
	}
	outcomes := map[string]int{}
	for i := range positions {
		expect(t, tables, &positions[i], answers[2*i], answers[2*i+1])
		outcomes[answers[2*i]]++
	}
	t.Logf("%d positions agree; by WDL: %v", len(positions), outcomes)
	if log := warnings(); log != "" {
		t.Errorf("sound files got warnings:\n%s", log)
	}
}

func TestUnpackedFilesGiveTheSameValues(t *testing.T) {
	packed, _ := open(t, testenv.Data(t, "syzygy/tables"))
	unpacked, _ := open(t, testenv.Data(t, "syzygy/tables"))
	rng := rand.New(rand.NewPCG(7, 7))
	for _, name := range []string{"KNvK", "KPvK", "KBBvK"} {
		defer unpacked.Unpack(name)()
		for range 1000 {
			pos := randomPosition(name, rng)
			wdl, _ := packed.WDL(&pos)
			dtz, _ := packed.DTZ(&pos)
			expect(t, unpacked, &pos, strconv.Itoa(int(wdl)), strconv.Itoa(dtz))
		}
	}
}

func TestNoProbeWithCastlingRights(t *testing.T) {
	tables, _ := open(t, testenv.Data(t, "syzygy/tables"))
	if _, ok := tables.WDL(position(t, "4k3/8/8/8/8/8/8/4K2R w K - 0 1")); ok {
		t.Error("probed a position with a castling right")
	}
	if wdl, _ := tables.WDL(position(t, "4k3/8/8/8/8/8/8/4K2R w - - 0 1")); wdl != Win {
		t.Errorf("without the right: %d", wdl)
	}
}

// The winner plays the worst move that Best allows, and the loser the best.
func TestAnyAllowedMoveWins(t *testing.T) {
	tables, _ := open(t, testenv.Data(t, "syzygy/tables"))
	rng := rand.New(rand.NewPCG(6, 6))
	for _, name := range []string{"KRvK", "KPvK", "KBNvK", "KQvKR", "KRvKN", "KPvKP", "KBBvKN", "KNNvKP"} {
		g := &chess.Game{Position: endings.Random(name, rng)}
		for wdl, _ := tables.WDL(&g.Position); wdl != Win; wdl, _ = tables.WDL(&g.Position) {
			g.Position = endings.Random(name, rng)
		}
		start := g.Position
		for g.Ending() == chess.Ongoing {
			verdict, _ := tables.Best(g, g.Position.LegalMoves(), false)
			if g.Position.Side() == start.Side() {
				slices.Reverse(verdict.Moves)
			}
			g.Play(verdict.Moves[0])
		}
		if g.Ending() != chess.Checkmate || g.Position.Side() == start.Side() {
			t.Errorf("%s ended in %v at %s", start.FEN(), g.Ending(), g.Position.FEN())
		}
	}
}

func TestRepetitionsAtTheRoot(t *testing.T) {
	tables, _ := open(t, testenv.Data(t, "syzygy/tables"))
	g := &chess.Game{Position: *position(t, "8/8/8/4k3/8/8/8/KR6 w - - 0 1")}
	play := func(moves string) (last chess.Move) {
		for text := range strings.FieldsSeq(moves) {
			last, _ = g.Position.ParseMove(text)
			g.Play(last)
		}
		return last
	}
	play("Rc1 Kd5")
	back := play("Rb1")
	play("Ke5 Rc1 Kd5")
	if verdict, _ := tables.Best(g, []chess.Move{back}, false); verdict.Outcome != Draw {
		t.Errorf("a move that lets the loser repeat: %+v", verdict)
	}
	if verdict, _ := tables.Best(g, g.Position.LegalMoves(), false); verdict.Outcome != Win || slices.Contains(verdict.Moves, back) {
		t.Errorf("the winner: %+v", verdict)
	}
	play("Rb1")
	if verdict, _ := tables.Best(g, g.Position.LegalMoves(), false); verdict.Outcome != Draw || len(verdict.Moves) != 1 {
		t.Errorf("the loser: %+v", verdict)
	}
}
