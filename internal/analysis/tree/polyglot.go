package tree

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	polyglot "github.com/corentings/chess/v2"

	"brethren/internal/chess"
)

// A book gives the best move bestWeight, and others less for each centipawn that
// they give up. It leaves out those that give up bookMargin or more.
const (
	bestWeight = 1000
	bookMargin = 50
)

// bookEntry is an entry of a Polyglot book, as the file has it in big-endian order.
type bookEntry struct {
	Key          uint64
	Move, Weight uint16
	Learn        uint32
}

func (x *exporter) writePolyglot() error {
	var entries []bookEntry
	err := x.walk(func(n *node, _ int64) error {
		position, err := chess.ParseFEN(n.fen, x.rules.Chess960)
		if err != nil {
			return err
		}
		keys, err := x.bookKeys(n, &position)
		if err != nil {
			return err
		}
		for i, c := range x.choices(n) {
			move, err := position.ParseMove(c.move)
			if err != nil {
				return err
			}
			for _, key := range keys {
				if weight := x.weight(n, c, i); weight > 0 {
					entries = append(entries, bookEntry{Key: key, Move: bookMove(move), Weight: uint16(weight)})
				}
			}
		}
		return nil
	})
	// Two nodes share a key where they differ only in the fifty-move clock, which a
	// book ignores. The move then keeps the entry of the cheaper line.
	slices.SortStableFunc(entries, func(a, b bookEntry) int { return cmp.Compare(a.Key, b.Key) })
	for i, skip := 0, false; i < len(entries) && err == nil; i++ {
		if i == 0 || entries[i].Key != entries[i-1].Key {
			skip = false
		} else if entries[i].Weight == bestWeight {
			skip = true
		}
		if !skip {
			err = binary.Write(x.out, binary.BigEndian, entries[i])
		}
	}
	return err
}

// weight is that of a node's choice with the given rank. Only the first gets bestWeight.
// Where a repertoire's owner is to move, the book plays only the repertoire's moves.
func (x *exporter) weight(n *node, c choice, rank int) int {
	own := x.plan.owns(n) && n.inRepertoire
	switch {
	case own && (c.edge == nil || !c.edge.repertoire), !own && n.state != searched:
		return 0
	case rank == 0:
		return bestWeight
	case own:
		return bestWeight / 2
	case !c.value.known() || n.value.score.IsDecisive(): // a slower win may make no progress
		return 0
	}
	loss := int(n.value.score - c.value.score)
	return min(bestWeight-1, bestWeight*(bookMargin-loss)/bookMargin)
}

// bookMove writes castling as the king taking its rook, as chess.Move has it too.
func bookMove(move chess.Move) uint16 {
	code := uint16(move.To()) | uint16(move.From())<<6
	if move.IsPromotion() {
		code |= uint16(move.Promotion()-chess.Knight+1) << 12
	}
	return code
}

// bookKeys returns a position's Polyglot key. The format counts an en-passant square
// even if the pawn that could take is pinned, which our FEN does not. So a position
// has a second key if a parent leads to it by such a double step.
func (x *exporter) bookKeys(n *node, position *chess.Position) (keys []uint64, err error) {
	fields := strings.Fields(n.fen)
	fields[2] = castlingByWing(position)
	squares := []string{fields[3]}
	if position.EnPassant() == chess.NoSquare && pawnsAdjoin(position) {
		squares = nil
		for _, parent := range x.graph.parents(n) {
			for _, e := range x.graph.edges(parent) {
				if e.child.id == n.id {
					squares = append(squares, passedSquare(position, e.move))
				}
			}
		}
		if n.first == 0 {
			squares = append(squares, "-")
		}
	}
	for _, fields[3] = range squares {
		hash, err := polyglot.NewZobristHasher().HashPosition(strings.Join(fields, " "))
		if err != nil {
			return nil, err
		}
		keys = append(keys, polyglot.ZobristHashToUint64(hash))
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}

// pawnsAdjoin reports that a pawn of the side to move stands beside one that may just have made a double step.
func pawnsAdjoin(position *chess.Position) bool {
	us, them := position.Side(), position.Side().Other()
	return position.Pieces(us, chess.Pawn).PawnAttacks(us).Forward(them)&position.Pieces(them, chess.Pawn) != 0
}

// passedSquare is the square that the move before a position skipped, if it was a pawn's double step, else "-".
func passedSquare(after *chess.Position, move string) string {
	from, _ := chess.ParseSquare(move[:2])
	to, _ := chess.ParseSquare(move[2:4])
	if !after.ByKind(chess.Pawn).Has(to) || from^to != 16 {
		return "-"
	}
	return ((from + to) / 2).String()
}

// castlingByWing writes the castling rights as KQkq, in Chess960 too.
func castlingByWing(position *chess.Position) (rights string) {
	for color, letters := range [2]string{"KQ", "kq"} {
		rooks, king := position.CastlingRooks()&position.ByColor(chess.Color(color)), position.King(chess.Color(color))
		if rooks != 0 && rooks.Last() > king {
			rights += letters[:1]
		}
		if rooks != 0 && rooks.First() < king {
			rights += letters[1:]
		}
	}
	return cmp.Or(rights, "-")
}
