package recognize

import (
	"brethren/internal/chess"
	"brethren/internal/game"
)

func drawnUnless(doubt bool) verdict {
	if doubt {
		return unknown
	}
	return drawn
}

func deadDraw(ending) verdict { return drawn }

func drawGuide(ending) (game.Score, bool) { return game.Draw, true }

// cornered reports a king in a corner, with the other king close by.
func (e ending) cornered(king chess.Square) bool { return fromCorner(king) == 0 && e.kingsApart() <= 3 }

// minorEach (one minor piece each) is drawn, except for mates in one in a corner.
func minorEach(e ending) verdict {
	return drawnUnless(e.cornered(e.strongKing()) || e.cornered(e.weakKing()))
}

// twoKnights cannot force mate, but a king on the edge may already stand in a mating net.
func twoKnights(e ending) verdict {
	if edge, _ := fromEdges(e.weakKing()); edge == 0 && e.kingsApart() <= 3 {
		return notLost
	}
	return drawn
}

// twoKnightsAndBishop (KNNKB) is drawn, except for short mates on the edge. In a corner, the knights can
// trap the king even while their own king is far away.
func twoKnightsAndBishop(e ending) verdict {
	edge, corner := fromEdges(e.weakKing())
	return drawnUnless(corner == 0 || edge == 0 && e.kingsApart() <= 3 || e.cornered(e.strongKing()))
}

// twoKnightsAndKnight (KNNKN) is drawn, except for forced wins of several moves. They can start further
// from the corner.
func twoKnightsAndKnight(e ending) verdict {
	edge, corner := fromEdges(e.weakKing())
	return drawnUnless(corner <= 1 || edge == 0 && e.kingsApart() <= 4 || edge == 1 && e.kingsApart() <= 2 || e.cornered(e.strongKing()))
}

// pawnAndMinor (a pawn against a minor piece) is not lost for the pawn's side, unless a rook pawn shuts
// its own king in near a corner.
func pawnAndMinor(e ending) verdict {
	if e.strongPieces(chess.Pawn)&(chess.FileA|chess.FileH) != 0 && fromCorner(e.strongKing()) <= 1 {
		return unknown
	}
	return notLost
}

// bareKing cannot win, and is stalemated if it has no move.
func bareKing(e ending) verdict {
	if !e.strongToMove() && !e.InCheck() && !e.HasMoves() {
		return drawn
	}
	return notLost
}

// rookPawns is drawn if all pawns are on one edge file, no bishop has the colour of their promotion
// square, and the defending king is on or next to that square. Nothing can then drive the king away, or
// protect a new queen.
func rookPawns(e ending) verdict {
	pawns := e.strongPieces(chess.Pawn)
	if pawns&^chess.FileA != 0 && pawns&^chess.FileH != 0 {
		return bareKing(e)
	}
	corner := chess.MakeSquare(pawns.First().File(), 7).Relative(e.strong)
	if e.strongPieces(chess.Bishop)&colourOf(corner) != 0 || chess.Distance(e.weakKing(), corner) > 1 {
		return bareKing(e)
	}
	return drawn
}

func colourOf(square chess.Square) chess.Bitboard {
	if chess.LightSquares.Has(square) {
		return chess.LightSquares
	}
	return chess.DarkSquares
}
