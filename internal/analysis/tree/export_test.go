package tree

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"brethren/internal/api"
	"brethren/internal/testkit/testenv"
)

func export(t testing.TB, trees *Trees, name, moves string, format api.TreeFormat) string {
	t.Helper()
	var text strings.Builder
	if err := trees.ExportTree(t.Context(), name, strings.Fields(moves), format, &text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// readExports has python-chess read a tree's three files. For each position of the
// PGN that has moves, it prints what each file says of it.
const readExports = `
import sys, json, chess, chess.pgn, chess.polyglot
base = sys.argv[1]
game = chess.pgn.read_game(open(base + ".pgn"))
assert not game.errors, game.errors
records = {}
for line in open(base + ".epd"):
    if game.board().chess960:
        continue  # from_epd reads an operation's moves by the ordinary rules
    board, ops = chess.Board.from_epd(line)
    records[board.epd()] = (board.san(ops["bm"][0]), ops["ce"])
book = chess.polyglot.open_reader(base + ".bin")
def visit(node, line):
    board = node.board()
    if node.variations:
        entries = sorted(book.find_all(board), key=lambda entry: -entry.weight)
        score = node.variations[0].eval().pov(board.turn)
        best, ce = records.get(board.epd(), ("", 0))
        print(json.dumps({"Line": " ".join(line), "PGN": [child.san() for child in node.variations], "Eval": score.score(),
                          "BM": best, "CE": ce, "Book": [board.san(entry.move) for entry in entries]}))
    for child in node.variations:
        visit(child, line + [child.san()])
visit(game, [])
`

type exported struct {
	Line, BM  string
	PGN, Book []string
	Eval      *int
	CE        int
}

func readWithPython(t *testing.T, trees *Trees, name string) (positions map[string]exported) {
	python, base := testenv.Python(t), filepath.Join(t.TempDir(), name)
	for _, format := range []api.TreeFormat{api.PGN, api.EPD, api.Polyglot} {
		if err := os.WriteFile(base+"."+string(format), []byte(export(t, trees, name, "", format)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	output, err := exec.Command(python, "-c", readExports, base).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	positions = map[string]exported{}
	for line := range strings.Lines(string(output)) {
		var position exported
		if err := json.Unmarshal([]byte(line), &position); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		positions[position.Line] = position
	}
	return positions
}

func TestPythonChessReadsTheSameTreeInEveryFormat(t *testing.T) {
	trees, _ := newTrees(t)
	summary := grow(t, trees, "t", api.GrowRequest{PGN: repertoire, TreeSettings: quick, Positions: 80})
	positions := readWithPython(t, trees, "t")
	if len(positions) != summary.Positions {
		t.Errorf("the PGN has the moves of %d positions, and the tree has %d", len(positions), summary.Positions)
	}
	for line, got := range positions {
		best := show(t, trees, "t", line).Moves[0]
		if got.PGN[0] != best.SAN || got.BM != best.SAN || len(got.Book) == 0 || got.Book[0] != best.SAN ||
			!best.Score.Mate && (got.CE != best.Score.Value || *got.Eval != best.Score.Value) {
			t.Errorf("after %q the tree has %s %v, and the files %+v", line, best.SAN, best.Score, got)
		}
	}
	if part := export(t, trees, "t", "d4 Nf6 c4 g5", api.PGN); !strings.Contains(part, "1. d4 Nf6 2. c4 g5 3. Bxg5") {
		t.Errorf("a part of the tree: %s", part)
	}
}

func TestABookHasARepertoiresSpecialMoves(t *testing.T) {
	trees, _ := newTrees(t)
	for name, c := range map[string]struct{ tags, line, move string }{
		"castling":   {`[FEN "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R b KQkq - 0 1"]`, "O-O-O", "O-O"},
		"en-passant": {``, "e4 a6 e5 d5", "exd6"},
		"pinned":     {`[FEN "4k3/3p4/8/K3P2r/8/8/8/8 b - - 0 1"]`, "d5", "Ka4"},
		"promotion":  {`[FEN "4k3/P6p/8/8/8/8/7P/4K3 b - - 0 1"]`, "Kd7", "a8=N"},
		"chess960":   {`[Variant "Chess960"] [FEN "1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 b GBgb - 0 1"]`, "a6", "O-O-O"},
	} {
		grow(t, trees, name, api.GrowRequest{
			PGN: c.tags + "\n" + c.line + " " + c.move + " *", TreeSettings: api.TreeSettings{Depth: 3, Side: api.White}, Positions: 6,
		})
		if got := readWithPython(t, trees, name)[c.line]; strings.Join(got.Book, " ") != c.move || got.PGN[0] != c.move {
			t.Errorf("%s: %+v, want only %s", name, got, c.move)
		}
	}
}
