package chess

// ShowsChess960 reports whether a FEN that says KQkq can only be of Chess960: both
// kings stand between their rooks on one file, but not as in standard chess. Less
// than that proves nothing, since many a FEN says KQkq out of habit.
func ShowsChess960(fen string) bool {
	standard, _ := ParseFEN(fen, false)
	p, err := ParseFEN(fen, true)
	return err == nil && p.castling.Count() == 4 && p.castling != standard.castling && p.King(White).File() == p.King(Black).File()
}
