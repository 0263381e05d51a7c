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
	const want = "1. e4 ( 1. Nf3 { Could not be read: Ke5 b1c3 } ) 1... e5 2. Nf3 -- 3. Bc4 Nf6\n4. O-O *\n\n"
	if err != nil || len(steps) != 8 || games[0].String() != want {
		t.Errorf("got %d steps, %q, %v", len(steps), games[0], err)
	}
}

// replayed returns a game's moves on one line, and its warnings or its error.
func replayed(t *testing.T, text string) (movetext, messages string) {
	games, _ := readAll(t, strings.NewReader(text))
	game := games[0]
	if _, err := game.Replay(false); err != nil {
		return "", err.Error()
	}
	for _, warning := range game.Warnings {
		messages += warning.Error() + "\n"
	}
	written := game.String()
	return strings.Join(strings.Fields(written[strings.LastIndex(written, "\"]\n")+1:]), " "), messages
}

func TestReplayKeepsWhatItCanAndSaysWhatItCannot(t *testing.T) {
	const shuffled = `[FEN "nrbkqbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBKQBRN w KQkq - 0 1"] `
	for _, c := range []struct{ text, want, message string }{
		{"1. f3 e5 2. g4 Qh4#\n3. Ke4 {board} Kd5 0-1", "1. f3 e5 2. g4 Qh4# { Could not be read: 3. Ke4 (board) Kd5 } 0-1", `line 2: illegal move "Ke4"`},
		{"1. e4 e5 White resigns", "1. e4 e5 { Could not be read: White resigns } *", "the rest of the game is treated as a comment"},
		{"1. e4 f6 2. Qh5+ --", "1. e4 f6 2. Qh5+ { Could not be read: -- } *", "a null move is played in check"},
		{"1. e4 e5 {open *", "1. e4 e5 { open * } *", "a comment is not closed"},
		{"1. e4 (1. d4 4x4 (1... d5)) e5 *", "1. e4 ( 1. d4 { Could not be read: 4x4 (1... d5) } ) 1... e5 *", `"4x4" is not a move`},
		{"1. e4 (in time trouble) {a} e5 *", "1. e4 { (in time trouble) } { a } 1... e5 *", "the variation is treated as a comment"},
		{"1. e4 e5 (1... c5 2. c3 d5 2. Nf3 Nc6 1-0", "1. e4 e5 ( 1... c5 2. c3 d5 ) 2. Nf3 Nc6 1-0", "a variation is not closed"},
		{"(1. d4) 1. e4 *", "1. e4 ( 1. d4 ) *", ""},
		{"1. d4 d5 2. c4 (2... e6 3. Nc3) *", "1. d4 d5 2. c4 ( 2. c4 e6 3. Nc3 ) *", ""},
		{"1. d4 (d5 c4) Nf6 *", "1. d4 ( 1. d4 d5 2. c4 ) 1... Nf6 *", ""},
		{"1. e4 e5 (1. d4 d5) *", "1. e4 ( 1. d4 d5 ) 1... e5 *", ""},
		{"1. e4 a6 2. d4 b6 3. d5 e6 4. h3 (4... e5) (4. e5) *", "1. e4 a6 2. d4 b6 3. d5 e6 4. h3 ( 4. h3 e5 ) ( 4. e5 ) *", ""},
		{"1. e5 *", "", `line 1: illegal move "e5"`},
		{"1. d4 e5 2. Dxe5 Sc6 *", "", `cannot read "Sc6": piece letters must be English`},
		{"1. e4 e5 2. Hf3 *", "", "piece letters must be English"},
		{"1. e4 e5 2. Кf3 *", "", "piece letters must be English"},
		{"1. e4 e5 2. \xcaf3 *", "", "it is not UTF-8: name the file's encoding with --encoding"},
		{`[Variant "Classical Chess"] 1. e4 *`, "] 1. e4 *", ""},
		{`[Variant "Club night"] 1. e4 *`, "] 1. e4 *", "so it is taken as chess"},
		{`[Variant "Club night"] 1. e4 e4 *`, "", "is not chess or Chess960"},
		{`[Variant "Three-check"] 1. e4 *`, "", "is not chess or Chess960"},
		{shuffled + "1. e4 e5 2. Be2 Be7 3. Qf1 Qf8 4. d3 d6 5. Bd2 Bd7 6. O-O-O *", "] 1. e4 e5 2. Be2 Be7 3. Qf1 Qf8 4. d3 d6 5. Bd2 Bd7 6. O-O-O *", ""},
	} {
		got, messages := replayed(t, c.text)
		if got != c.want || !strings.Contains(messages, c.message) || c.message == "" && messages != "" {
			t.Errorf("%q: got %q and %q", c.text, got, messages)
		}
	}
}

func TestAFENTagShowsChess960(t *testing.T) {
	for text, want := range map[string]bool{
		`[FEN "nrbkqbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBKQBRN w KQkq - 0 1"] 1. e4`: true,
		`[FEN "4k3/8/8/8/8/8/8/5K1R w K - 0 1"] 1. O-O`:                          true,
		`[FEN "r4rk1/8/8/8/8/8/8/R4RK1 w KQkq - 0 1"] 1. Ra2`:                    false,
		`[FEN "r3k2r/8/8/8/8/8/8/R4K1R w KQkq - 0 1"] 1. Ra2`:                    false,
	} {
		games, _ := readAll(t, strings.NewReader(text))
		steps, err := games[0].Replay(false)
		if err != nil || len(steps) != 2 || steps[0].Position.Chess960() != want {
			t.Errorf("%s: got %d steps, %v", text, len(steps), err)
		}
	}
}

func TestMainLine(t *testing.T) {
	for text, want := range map[string]string{
		"1. e4 {x} e5 (1... c5) *": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1: e2e4 e7e5",
		"1. Nf3 -- 2. Ng1":         "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R w KQkq - 2 2: f3g1",
		"[Variant \"Chess960\"]\n[FEN \"4k3/8/8/8/8/8/8/5K1R w K - 0 1\"]\nO-O": "4k3/8/8/8/8/8/8/5K1R w H - 0 1: f1h1",
		"\n\n1. e5":                   "line 3: illegal move",
		"[Variant \"Atomic\"]\n1. e4": "line 1: the variant",
		"[FEN \"8/8 w\"]\n1. e4":      "line 1: the FEN tag",
		" {nothing} ":                 "the text holds no game",
	} {
		line, err := ReadMainLine(text, false)
		got := line.FEN + ": " + strings.Join(line.Moves, " ")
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
			if _, err := game.Replay(false); err != nil || game.Warnings != nil {
				t.Errorf("%s: %v, %v", name, err, game.Warnings)
			}
		}
	}
}

func FuzzMainLine(f *testing.F) {
	f.Add("1. e4 e5 (1... c5 2. c3 (2. Nf3 x) d5 2. Nf3 (2... Nc6) Nc6 (1. d4) 1-0")
	for _, c := range dialects {
		f.Add(c.read)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if line, err := ReadMainLine(text, false); (err == nil) == (line.FEN == "") {
			t.Fatalf("got %+v, %v", line, err)
		}
		// What Replay repairs is valid PGN, which needs no more repair.
		game, err := NewReader(strings.NewReader(text)).Next()
		if err != nil {
			return
		}
		steps, err := game.Replay(false)
		if err != nil {
			return
		}
		again, _ := readAll(t, strings.NewReader(game.String()))
		stepsAgain, err := again[0].Replay(false)
		if err != nil || len(stepsAgain) != len(steps) || again[0].Warnings != nil && game.Tag("Variant") == "" {
			t.Fatalf("wrote %q: %v, %v", game, err, again[0].Warnings)
		}
	})
}
