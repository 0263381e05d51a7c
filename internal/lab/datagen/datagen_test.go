package datagen

import (
	"math/bits"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"brethren/internal/chess"
	"brethren/internal/chess/nnue"
	"brethren/internal/game"
	"brethren/internal/lab/samples"
	"brethren/internal/lab/teacher"
	"brethren/internal/testkit/testenv"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func run(t *testing.T, config Config) []samples.Sample {
	t.Helper()
	config.Threads, config.Depth, config.Stride, config.OnProgress = 1, 1, 7, func(int64, int64) {}
	if err := Run(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	reader, err := samples.Open(config.Output)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	all := make([]samples.Sample, reader.Count())
	err = reader.ReadAt(all, 0)
	if err != nil || int64(len(all)) != config.Positions {
		t.Fatalf("%d samples of %d: %v", len(all), config.Positions, err)
	}
	return all
}

// checkSigns fails unless scores and results side with the material.
func checkSigns(t *testing.T, all []samples.Sample) {
	t.Helper()
	var lopsided, scored, won int
	for _, s := range all {
		lead := 0
		for i := range bits.OnesCount64(s.Occupied()) {
			lead += []int{1, 3, 3, 5, 9, 0, -1, -3, -3, -5, -9, 0}[s.Piece(i)]
		}
		if lead >= 3 || lead <= -3 {
			lopsided++
			scored += max(0, min(1, lead*s.Score()))
			won += min(1, max(-1, lead*(int(s.Result())-1)))
		}
	}
	if lopsided < 20 || scored < lopsided*3/4 || won <= 0 {
		t.Errorf("of %d lopsided samples, %d are scored for the leader, who nets %d wins", lopsided, scored, won)
	}
}

func TestOurOwnSearchLabelsAndARunGoesOn(t *testing.T) {
	config := Config{Output: filepath.Join(t.TempDir(), "data"), Positions: 500, Lines: 2}
	first := run(t, config)
	config.Positions = 1000
	all := run(t, config)
	if !slices.Equal(all[:500], first) || slices.Contains(first, all[500]) {
		t.Error("the second run lost or repeated the first one's games")
	}
	checkSigns(t, all)
}

func TestStockfishLabelsAShortlist(t *testing.T) {
	checkSigns(t, run(t, Config{
		Output: filepath.Join(t.TempDir(), "data"), Positions: 1500, Lines: 4,
		Engine: testenv.Program(t, "stockfish"), Guide: nnue.Default(), Shortlist: true,
	}))
}

func TestATeacherLabelsWalks(t *testing.T) {
	all := run(t, Config{
		Output: filepath.Join(t.TempDir(), "data"), Positions: 5000, Lines: 1,
		Teacher: testenv.Must(teacher.Load(testenv.TeacherFile(t))), Guide: nnue.Default(),
	})
	checkSigns(t, all)
	level := slices.DeleteFunc(slices.Clone(all), func(s samples.Sample) bool { return max(s.Score(), -s.Score()) > int(lopsided) })
	if len(level) < len(all)/2 {
		t.Errorf("only %d of %d samples are not lopsided", len(level), len(all))
	}
}

func parse(t *testing.T, fen string) *chess.Position {
	t.Helper()
	position, err := chess.ParseFEN(fen, false)
	if err != nil {
		t.Fatal(err)
	}
	return &position
}

func TestOnlyQuietPositionsAreKept(t *testing.T) {
	var p player
	p.keep(parse(t, "4k3/8/8/8/8/8/4r3/4K3 w"), 0)   // in check
	p.keep(parse(t, "4k3/8/8/3n4/4P3/8/8/4K3 w"), 0) // takes a knight
	p.keep(parse(t, "4k3/8/8/8/8/8/8/Q3K3 w"), game.Mate)
	p.keep(parse(t, "4k3/8/2p5/3n4/8/8/8/3QK3 w"), 11) // the knight is guarded
	p.keep(parse(t, "4k3/8/2p5/3n4/8/8/8/3QK3 w"), 12) // again
	if len(p.kept) != 1 || p.kept[0].Score() != 11 {
		t.Errorf("kept %v", p.kept)
	}
}

func TestTheMoverSeesTheCapturesThatFollow(t *testing.T) {
	m := mover{random: rand.New(rand.NewPCG(1, 1))}
	moves := m.shortlist(parse(t, "4k3/8/2p5/3r4/p7/8/8/3QK3 w"), 3, 10)
	if len(moves) != 3 || moves[0].String() != "d1a4" || slices.ContainsFunc(moves[1:], chess.Move.IsCapture) {
		t.Errorf("the shortlist is %v", moves)
	}
}

func TestOpeningsAreOfEveryKind(t *testing.T) {
	random, kinds := rand.New(rand.NewPCG(1, 1)), map[string]int{}
	for range 200 {
		switch position := opening(random, nil); {
		case position.Key() == parse(t, chess.StartFEN).Key():
			kinds["usual"]++
		case position.CastlingRooks().Count() == 4:
			kinds["Chess960"]++
		case position.Occupied().Count() > 18:
			kinds["odds"]++
		default:
			kinds["ending"]++
		}
	}
	if min(kinds["usual"], kinds["Chess960"], kinds["odds"], kinds["ending"]) < 15 {
		t.Errorf("of 200: %v", kinds)
	}
}
