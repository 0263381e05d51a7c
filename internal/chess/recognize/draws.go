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

func level(ending) (game.Score, bool) { return game.Draw, true }

// cornered reports a king in a corner, with the other king close by.
func (e ending) cornered(king chess.Square) bool { return fromCorner(king) == 0 && e.kingsApart() <= 3 }

// minorEach is drawn but for a mate in one, in a corner.
func minorEach(e ending) verdict {
	return drawnUnless(e.cornered(e.strongKing()) || e.cornered(e.weakKing()))
}

// twoKnights cannot force mate, but the king on the edge may have walked into one.
func twoKnights(e ending) verdict {
	if edge, _ := fromEdges(e.weakKing()); edge == 0 && e.kingsApart() <= 3 {
		return notLost
	}
	return drawn
}

// twoKnightsAndBishop has short mates on the edge. In the corner the knights can
// hold the king while their own is far away.
func twoKnightsAndBishop(e ending) verdict {
	edge, corner := fromEdges(e.weakKing())
	return drawnUnless(corner == 0 || edge == 0 && e.kingsApart() <= 3 || e.cornered(e.strongKing()))
}

// twoKnightsAndKnight has forced wins of several moves, which start further out.
func twoKnightsAndKnight(e ending) verdict {
	edge, corner := fromEdges(e.weakKing())
	return drawnUnless(corner <= 1 || edge == 0 && e.kingsApart() <= 4 || edge == 1 && e.kingsApart() <= 2 || e.cornered(e.strongKing()))
}

// pawnAndMinor cannot lose, unless a rook pawn walls its own king in near a corner.
func pawnAndMinor(e ending) verdict {
	if e.men(chess.Pawn)&(chess.FileA|chess.FileH) != 0 && fromCorner(e.strongKing()) <= 1 {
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

// rookPawns is drawn if all pawns are on one edge file, no bishop runs on the
// colour of their corner, and the king is in or next to it: nothing can then
// attack that corner, nor guard a queen there.
func rookPawns(e ending) verdict {
	pawns := e.men(chess.Pawn)
	if pawns&^chess.FileA != 0 && pawns&^chess.FileH != 0 {
		return bareKing(e)
	}
	corner := chess.MakeSquare(pawns.First().File(), 7).Relative(e.strong)
	if e.men(chess.Bishop)&colourOf(corner) != 0 || chess.Distance(e.weakKing(), corner) > 1 {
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
