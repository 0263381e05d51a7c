package chess

import "brethren/internal/game"

// Open returns the position after a set-up's moves, as a game.Position. A position that is drawn by
// rule still has its moves: only mate and stalemate end the game here.
func Open(setup *game.Setup) (game.Position, error) {
	g, err := Replay(setup)
	if err != nil {
		return nil, err
	}
	return g.Position.Public(), nil
}

// Public returns a copy of the position behind the interface that all games share.
func (p *Position) Public() game.Position { return &public{*p} }

// FiftyMoveClock returns the clock of a position that Open or Public gave.
func FiftyMoveClock(position game.Position) int { return position.(*public).HalfMoves() }

// public adapts Position to game.Position, by converting its moves.
type public struct{ Position }

func (u *public) WhiteToMove() bool { return u.side == White }

func (u *public) Lost() bool { return u.Mated() }

func (u *public) Moves() []game.Move {
	var list MoveList
	u.Generate(&list)
	moves := make([]game.Move, list.Len)
	for i, m := range list.Slice() {
		moves[i] = game.Move(m)
	}
	return moves
}

func (u *public) Play(m game.Move) game.Position { return &public{u.Position.Play(Move(m))} }

func (u *public) ParseMove(text string) (game.Move, error) {
	m, err := u.Position.ParseMove(text)
	return game.Move(m), err
}

func (u *public) Coordinates(m game.Move) string { return u.Position.Coordinates(Move(m)) }

func (u *public) SAN(m game.Move) string { return u.Position.SAN(Move(m)) }
