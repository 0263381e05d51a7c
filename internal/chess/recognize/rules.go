package recognize

import (
	"strings"

	"brethren/internal/chess"
	"brethren/internal/game"
)

// rule is a recognizer with the material that selects it.
type rule struct {
	// material names the strong side, then the weak one. A plus means one or more of the piece before it,
	// and a star means any other pieces.
	material string
	outcome  func(ending) verdict
	// guide replaces the network's evaluation where that would mislead. It scores for the strong side, and
	// in a win it measures progress.
	guide func(ending) (game.Score, bool)
	// plies is the most plies that a win needs to reach a capture, a pawn move or mate.
	plies int
}

// The first rule that matches the material applies.
var rules = [...]rule{
	{},
	{"KvK", deadDraw, nil, 0},
	{"KNvK", deadDraw, nil, 0},
	{"KBvK", deadDraw, nil, 0},
	{"KNvKN", minorEach, drawGuide, 0},
	{"KBvKN", minorEach, drawGuide, 0},
	{"KBvKB", minorEach, drawGuide, 0},
	{"KNNvK", twoKnights, drawGuide, 0},
	{"KNNvKB", twoKnightsAndBishop, drawGuide, 0},
	{"KNNvKN", twoKnightsAndKnight, drawGuide, 0},
	{"KPvKN", pawnAndMinor, nil, 0},
	{"KPvKB", pawnAndMinor, nil, 0},
	{"KPvK", kingAndPawn, pawnAdvance, 24},
	{"KP+vK", rookPawns, nil, 0},
	{"KB+P+vK", rookPawns, nil, 0},
	{"KQ*vK", majorPiece, toTheEdge, 30},
	{"KR*vK", majorPiece, toTheEdge, 44},
	{"KB+vK", bishops, bishopsToTheCorner, 40},
	{"KBNvK", bishopAndKnight, toTheBishopsCorner, 68},
	{"K*vK", bareKing, nil, 0},
}

// A side's signature is a mixed-radix number whose digits count each kind of piece, up to its cap. Counts
// from the cap upwards look the same to a rule.
var caps = [chess.King]int{chess.Pawn: 2, chess.Knight: 3, chess.Bishop: 2, chess.Rook: 1, chess.Queen: 1}

const signatures = 3 * 4 * 3 * 2 * 2

func signature(m chess.Material, side chess.Color) (n int) {
	for kind := chess.Pawn; kind < chess.King; kind++ {
		n = n*(caps[kind]+1) + min(m.Count(side, kind), caps[kind])
	}
	return n
}

// selection is indexed by White's and Black's signature. It holds twice the rule's index, plus the colour
// of the strong side.
var selection [signatures][signatures]uint8

func init() {
	for i := len(rules) - 1; i > 0; i-- {
		strong, weak, _ := strings.Cut(rules[i].material, "v")
		weaks := matchingSignatures(weak)
		for _, s := range matchingSignatures(strong) {
			for _, w := range weaks {
				selection[w][s] = uint8(2*i) + uint8(chess.Black)
				selection[s][w] = uint8(2*i) + uint8(chess.White)
			}
		}
	}
}

// matchingSignatures lists the signatures that match one side of a rule's material.
func matchingSignatures(pattern string) []int {
	found := []int{0}
	for kind := chess.Pawn; kind < chess.King; kind++ {
		letter := chess.MakePiece(chess.White, kind).String()
		least := strings.Count(pattern, letter)
		most := least
		if strings.Contains(pattern, letter+"+") || strings.Contains(pattern, "*") {
			most = caps[kind]
		}
		var longer []int
		for _, n := range found {
			for count := least; count <= most; count++ {
				longer = append(longer, n*(caps[kind]+1)+count)
			}
		}
		found = longer
	}
	return found
}

func selectRule(pos *chess.Position) (*rule, ending) {
	m := pos.Material()
	selected := selection[signature(m, chess.White)][signature(m, chess.Black)]
	return &rules[selected/2], ending{pos, chess.Color(selected & 1)}
}
