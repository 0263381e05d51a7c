package nnue

import (
	"math/rand/v2"
	"slices"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/game"
)

var roots = []string{
	chess.StartFEN,
	"r3k2r/1pp2pp1/8/p2pP2p/8/8/PPP2PPP/R3K2R w KQkq d6 0 1",
	"1r1k2r1/pp4pp/8/8/8/8/PP4PP/RK5R w HAgb - 0 1",
	"n1r3k1/1P1P4/8/8/8/8/4p1p1/1K3N1R b - - 0 1",
}

var bucketed = Shape{Width: 192, Kings: KingMap{0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 6, 31: 7}}

func parse(t testing.TB, fen string) chess.Position {
	t.Helper()
	position, err := chess.ParseFEN(fen, false)
	if err != nil {
		t.Fatal(err)
	}
	return position
}

// reference evaluates a position from scratch, as docs/network.md describes.
func reference(w *Weights, position *chess.Position) game.Score {
	bucket := (position.Occupied().Count() - 1) / 4
	total := int64(w.OutputBias[bucket]) * 255
	for half, side := range []chess.Color{position.Side(), position.Side().Other()} {
		sums := slices.Clone(w.Hidden[len(w.Hidden)-w.Width:])
		king := position.King(side).Relative(side)
		kingBucket := int(w.Kings[4*king.Rank()+min(king.File(), 7-king.File())])
		for pieces := position.Occupied(); pieces != 0; pieces &= pieces - 1 {
			piece, square := position.At(pieces.First()), pieces.First().Relative(side)
			if position.King(side).File() >= 4 {
				square = chess.MakeSquare(7-square.File(), square.Rank())
			}
			feature := kingBucket*768 + int(piece.Kind()-chess.Pawn)*64 + int(square)
			if piece.Color() != side {
				feature += 384
			}
			for i := range sums {
				sums[i] += w.Hidden[feature*w.Width+i]
			}
		}
		for i, sum := range sums {
			clipped := int64(min(max(sum, 0), 255))
			total += clipped * clipped * int64(w.Output[(2*bucket+half)*w.Width+i])
		}
	}
	return game.Score(total * 200 / (255 * 255 * 64))
}

// randomWalk moves through the tree as a search does, evaluating only now and then.
func randomWalk(random *rand.Rand, e *Evaluator, root chess.Position, steps int, evaluate func(*chess.Position)) {
	e.Reset()
	path := []chess.Position{root}
	for range steps {
		top := &path[len(path)-1]
		moves := top.LegalMoves()
		switch roll := random.IntN(20); {
		case len(path) > 1 && (roll < 8 || len(moves) == 0):
			path = path[:len(path)-1]
			e.Pop()
		case roll == 8 && len(path) > 1 && !top.InCheck():
			top.MakeNull(top)
		default:
			move := moves[random.IntN(len(moves))]
			e.Push(top, move)
			path = append(path, top.Play(move))
		}
		if random.IntN(4) == 0 {
			evaluate(&path[len(path)-1])
		}
	}
}

func TestLazyUpdatesAgreeWithTheReference(t *testing.T) {
	for _, network := range []*Network{Random(64, 1), randomNetwork(bucketed, 2), Default()} {
		for _, simd := range []bool{false, hasSIMD} {
			e, random := NewEvaluator(network), rand.New(rand.NewPCG(1, 2))
			e.simd = simd
			for i := range 200 {
				steps := 20
				if i == 0 {
					steps = 2000 // beyond the first block of frames
				}
				randomWalk(random, e, parse(t, roots[i%len(roots)]), steps, func(position *chess.Position) {
					if got, want := e.Evaluate(position), reference(&network.weights, position); got != want {
						t.Fatalf("%s, SIMD %v: %d, want %d", position.FEN(), simd, got, want)
					}
				})
			}
		}
	}
}

func evaluate(t *testing.T, fen string) game.Score {
	position := parse(t, fen)
	return NewEvaluator(Default()).Evaluate(&position)
}

func TestColoursAndWingsAreAlike(t *testing.T) {
	want := evaluate(t, "2k4r/pp3p2/2n5/8/4P3/1B6/P5PP/3R2K1 w")
	for _, mirrored := range []string{"3r2k1/p5pp/1b6/4p3/8/2N5/PP3P2/2K4R b", "r4k2/2p3pp/5n2/8/3P4/6B1/PP5P/1K2R3 w"} {
		if got := evaluate(t, mirrored); got != want {
			t.Errorf("%s: %d, want %d", mirrored, got, want)
		}
	}
}

func TestTheDefaultNetworkKnowsMaterial(t *testing.T) {
	last := evaluate(t, chess.StartFEN)
	if last < -20 || last > 90 {
		t.Errorf("the start scores %d", last)
	}
	for _, black := range []string{"rnbqkbnr/ppppp1pp", "r1bqkbnr/pppppppp", "rnb1kbnr/pppppppp"} {
		score := evaluate(t, black+"/8/8/8/8/PPPPPPPP/RNBQKBNR w")
		if score < last+40 {
			t.Errorf("against %s: %d, after %d for smaller odds", black, score, last)
		}
		last = score
	}
}

// BenchmarkEvaluate times a move, both accumulators' updates and the output,
// over all the moves of a middlegame.
func BenchmarkEvaluate(b *testing.B) {
	root := parse(b, "r2q1rk1/1b2bppp/p2p1n2/1p2p3/4P3/1BN2N2/PPP2PPP/R2QR1K1 w")
	moves := root.LegalMoves()
	children := make([]chess.Position, len(moves))
	for i, move := range moves {
		children[i] = root.Play(move)
	}
	for _, name := range []string{"assembly", "plain"} {
		b.Run(name, func(b *testing.B) {
			e := NewEvaluator(Default())
			e.simd = name == "assembly"
			if e.simd && !hasSIMD {
				b.Skip("no assembly runs on this processor")
			}
			for i := 0; b.Loop(); i++ {
				if i == len(moves) {
					i = 0
				}
				e.Push(&root, moves[i])
				e.Evaluate(&children[i])
				e.Pop()
			}
		})
	}
}
