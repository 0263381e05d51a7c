package teacher

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/testkit/testenv"
)

func stockfish(t *testing.T, commands string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), testenv.Program(t, "stockfish"))
	command.Stdin = strings.NewReader(commands)
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// randomGames returns the positions of some random games, apart from checks.
func randomGames(games int) (positions []chess.Position) {
	random := rand.New(rand.NewPCG(1, 2))
	for range games {
		position, _ := chess.ParseFEN(chess.StartFEN, false)
		for ply := 0; ply < 250 && position.HasMoves(); ply++ {
			moves := position.LegalMoves()
			position = position.Play(moves[random.IntN(len(moves))])
			position.SetHalfMoves(0)
			if !position.InCheck() {
				positions = append(positions, position)
			}
		}
	}
	return positions
}

func TestScoresAreStockfishs(t *testing.T) {
	network, err := Load(testenv.TeacherFile(t))
	if err != nil {
		t.Fatal(err)
	}
	positions := randomGames(3)
	var commands strings.Builder
	for i := range positions {
		fmt.Fprintf(&commands, "position fen %s\neval\n", positions[i].FEN())
	}
	answers := regexp.MustCompile(`Final evaluation +(\S+) \(white side\)`).FindAllSubmatch(stockfish(t, commands.String()), -1)
	if len(answers) != len(positions) {
		t.Fatalf("%d answers for %d positions", len(answers), len(positions))
	}
	fast, slow, compared := NewEvaluator(network), NewEvaluator(network), 0
	slow.kernels = &plain
	for i := range positions {
		position := &positions[i]
		got := fast.Evaluate(position)
		if want := slow.Evaluate(position); got != want {
			t.Fatalf("%s: %d, but %d with the plain kernels", position.FEN(), got, want)
		}
		lead := 0
		for kind := chess.Pawn; kind < chess.King; kind++ {
			lead += kind.Value() * (position.Pieces(chess.White, kind).Count() - position.Pieces(chess.Black, kind).Count())
		}
		if max(lead, -lead) > 350 {
			continue // Stockfish may not use its network here
		}
		pawns, err := strconv.ParseFloat(string(answers[i][1]), 64)
		if err != nil {
			t.Fatal(err)
		}
		if position.Side() == chess.Black {
			pawns = -pawns
		}
		if miss := float64(got) - 100*pawns; max(miss, -miss) > 1.5 {
			t.Errorf("%s: %d, but Stockfish says %.0f", position.FEN(), got, 100*pawns)
		}
		compared++
	}
	if compared < 100 {
		t.Errorf("only %d positions were compared", compared)
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	path := testenv.TeacherFile(t)
	if err := os.Truncate(path, 1000); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{path: "is damaged", "doc.go": "is not a network of Stockfish 15.1"} {
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", path, err, want)
		}
	}
}
