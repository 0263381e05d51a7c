package search

import "brethren/internal/chess"

// hasDesperado reports that the side to move would be stalemated without its one rook or queen, and that
// this piece can give check. It may then check for ever, since taking it draws. The network does not see this.
func hasDesperado(pos *chess.Position) bool {
	us, them, occupied := pos.Side(), pos.Side().Other(), pos.Occupied()
	pieces, pawns := pos.NonPawns(us), pos.Pieces(us, chess.Pawn)
	if pieces.Several() || pieces&(pos.ByKind(chess.Rook)|pos.ByKind(chess.Queen)) == 0 ||
		pawns.Forward(us)&^(occupied&^pieces) != 0 || pawns.PawnAttacks(us)&pos.ByColor(them) != 0 {
		return false
	}
	attacked, flights := kingRing(pos, us)
	vacated := chess.KingAttacks(pos.King(us)) & pieces // the piece's square, if it is beside the king
	if flights != 0 || vacated&^attacked != 0 {
		return false
	}
	from := pieces.First()
	piece := pos.At(from)
	return chess.Attacks(piece, from, occupied)&chess.Attacks(piece, pos.King(them), occupied)&^pos.ByColor(us) != 0
}
