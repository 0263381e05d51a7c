package chess

// Move packs the from square (6 bits), the to square (6) and flags (4). Castling is encoded as the
// king taking its own rook. The same number is its game.Move.
type Move uint16

// NoMove is the absence of a move.
const NoMove Move = 0

// The flags. A promotion keeps its piece, counted from the knight, in their low two bits.
const (
	doublePush Move = 1 << 12
	castle     Move = 2 << 12
	capture    Move = 4 << 12
	enPassant  Move = 5 << 12
	promotion  Move = 8 << 12
	flagMask   Move = 15 << 12
)

func makeMove(from, to Square, flags Move) Move { return Move(from) | Move(to)<<6 | flags }

func promotionTo(k Kind) Move { return promotion | Move(k-Knight)<<12 }

// From is the square that the piece leaves.
func (m Move) From() Square { return Square(m & 63) }

// To is the square that the piece reaches; in castling, the rook's square.
func (m Move) To() Square { return Square(m >> 6 & 63) }

// IsCapture includes en passant.
func (m Move) IsCapture() bool { return m&capture != 0 }

// IsPromotion reports whether a pawn reaches the last rank.
func (m Move) IsPromotion() bool { return m&promotion != 0 }

// IsCastle reports castling on either side.
func (m Move) IsCastle() bool { return m&flagMask == castle }

// IsEnPassant reports a capture en passant.
func (m Move) IsEnPassant() bool { return m&flagMask == enPassant }

// IsNoisy reports a capture or a promotion; all else is quiet.
func (m Move) IsNoisy() bool { return m&(capture|promotion) != 0 }

// Promotion is what the pawn becomes, or NoKind.
func (m Move) Promotion() Kind {
	if !m.IsPromotion() {
		return NoKind
	}
	return Knight + Kind(m>>12&3)
}

// String writes coordinates, with castling as the king taking its rook.
func (m Move) String() string {
	if m == NoMove {
		return "0000"
	}
	text := m.From().String() + m.To().String()
	if m.IsPromotion() {
		text += MakePiece(Black, m.Promotion()).String()
	}
	return text
}

// castled gives the squares on which a castling king and rook end.
func (m Move) castled() (king, rook Square) {
	corner := m.From() & 56
	if m.To() > m.From() {
		return corner + 6, corner + 5
	}
	return corner + 2, corner + 3
}

// MaxMoves exceeds the number of legal moves in any position that ParseFEN accepts.
const MaxMoves = 320

// MoveList is room for one position's moves.
type MoveList struct {
	Len   int
	Moves [MaxMoves]Move
}

// Slice is the moves in the list.
func (l *MoveList) Slice() []Move { return l.Moves[:l.Len] }

func (l *MoveList) add(m Move) {
	l.Moves[l.Len] = m
	l.Len++
}

// addAll adds a move to each target; base holds the from square and the flags.
func (l *MoveList) addAll(base Move, targets Bitboard) {
	n := l.Len
	for ; targets != 0; targets &= targets - 1 {
		l.Moves[n] = base | Move(targets.First())<<6
		n++
	}
	l.Len = n
}

// addSteps adds a pawn move to each target, from the square target - step.
func (l *MoveList) addSteps(step Square, flags Move, targets Bitboard) {
	for ; targets != 0; targets &= targets - 1 {
		to := targets.First()
		l.add(makeMove(to-step, to, flags))
	}
}

// Fan is a set of quiet moves from one square, as a bitboard of targets. Pawns have none.
type Fan struct {
	Targets Bitboard
	From    Square
}

// Move is the fan's move to one of its targets.
func (f Fan) Move(to Square) Move { return makeMove(f.From, to, 0) }

// Fans is room for one position's fans. A queen has two.
type Fans struct {
	count int
	fans  [2 * maxPieces]Fan
}

// Slice is the fans. Some may be empty.
func (f *Fans) Slice() []Fan { return f.fans[:f.count] }

func (f *Fans) add(from Square, targets Bitboard) {
	f.fans[f.count&(2*maxPieces-1)] = Fan{targets, from}
	f.count++
}
