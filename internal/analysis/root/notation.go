package root

import (
	"slices"

	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/variants"
)

// Notation writes moves from the root, up to the first illegal one. They need
// checking because they may come from a hash table or another machine.
func (r *Root) Notation(moves []game.Move) (coordinates, san []string) {
	coordinates, san = make([]string, 0, len(moves)), make([]string, 0, len(moves))
	board := r.Board
	for _, move := range moves {
		if !slices.Contains(board.Moves(), move) {
			break
		}
		coordinates, san = append(coordinates, board.Coordinates(move)), append(san, board.SAN(move))
		board = board.Play(move)
	}
	return coordinates, san
}

var boundNames = map[game.Bound]string{game.Lower: "lower", game.Upper: "upper"}

// Line writes a line for a client. It reports false if the first move is illegal.
func (r *Root) Line(line game.Line) (api.Line, bool) {
	pv, san := r.Notation(line.PV)
	if len(pv) == 0 {
		return api.Line{}, false
	}
	return api.Line{Move: pv[0], Score: variants.Score(line.Score), Bound: boundNames[line.Bound], PV: pv, SAN: san}, true
}

// parsePV reads moves from the root, up to the first illegal one.
func (r *Root) parsePV(texts []string) (pv []game.Move) {
	board := r.Board
	for _, text := range texts[:min(len(texts), game.MaxPly)] {
		move, err := board.ParseMove(text)
		if err != nil {
			break
		}
		pv, board = append(pv, move), board.Play(move)
	}
	return pv
}
