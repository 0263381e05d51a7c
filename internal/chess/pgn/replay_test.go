package pgn

import (
	"os"
	"strings"
	"testing"

	"brethren/internal/testkit/testenv"
)

func TestReplayWritesSAN(t *testing.T) {
	games, _ := readAll(t, strings.NewReader("e2e4 (g1f3 Ke5 b1c3) e7-e5 ♘f3 -- f1c4 Nf6 e1g1"))
	steps, err := games[0].Replay(false)
	const want = "1. e4 ( 1. Nf3 Ke5 2. b1c3 ) 1... e5 2. Nf3 -- 3. Bc4 Nf6 4. O-O *\n\n"
	if err != nil || len(steps) != 8 || games[0].String() != want {
		t.Errorf("got %d steps, %q, %v", len(steps), games[0], err)
	}
}

func TestMainLine(t *testing.T) {
	for text, want := range map[string]string{
		"1. e4 {x} e5 (1... c5) *": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1: e2e4 e7e5",
		"1. Nf3 -- 2. Ng1":         "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R w KQkq - 2 2: f3g1",
		"[Variant \"Chess960\"]\n[FEN \"4k3/8/8/8/8/8/8/5K1R w K - 0 1\"]\nO-O": "4k3/8/8/8/8/8/8/5K1R w H - 0 1: f1h1",
		"1. e4\n\n1... e4":            "line 3: illegal move",
		"1. e4 f6 2. Qh5+ --":         "line 1: a null move",
		"[Variant \"Atomic\"]\n1. e4": "line 1: the variant",
		"[FEN \"8/8 w\"]\n1. e4":      "line 1: the FEN tag",
		" {nothing} ":                 "the text holds no game",
	} {
		fen, _, moves, err := MainLine(text)
		got := fen + ": " + strings.Join(moves, " ")
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestPublicFilesReplay(t *testing.T) {
	for name, want := range map[string]int{
		"masters-world-champs": 984, "dortmund-latin1": 347, "chess960-rwch": 20, "longest": 1, "z0": 1,
		"rav_alternative": 1, "cct131": 3, "anastasian-lewis": 1, "chessbase-empty-line": 1,
		"kasparov-deep-blue-1997": 6, "uci-moves": 1, "utf8-bom": 2, "no_moves_two_games": 2, "no_result": 1,
		"comment_before_moves": 1, "unescaped_quote_header": 1, "lichess-db-clk-eval": 40,
	} {
		file, err := os.Open(testenv.Data(t, "pgn/"+name+".pgn"))
		if err != nil {
			t.Fatal(err)
		}
		games, faults := readAll(t, file)
		file.Close()
		if len(games) != want || faults != nil {
			t.Errorf("%s: %d games, %v", name, len(games), faults)
		}
		for _, game := range games {
			if _, err := game.Replay(false); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func FuzzMainLine(f *testing.F) {
	for _, c := range dialects {
		f.Add(c.read)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if fen, _, _, err := MainLine(text); (err == nil) == (fen == "") {
			t.Fatalf("got %q, %v", fen, err)
		}
	})
}
