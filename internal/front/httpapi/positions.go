package httpapi

import (
	"net/http"

	"brethren/internal/api"
	"brethren/internal/chess/pgn"
	"brethren/internal/game/variants"
)

// maxReplayMoves bounds an answer, which has a FEN for each move.
const maxReplayMoves = 2000

type replayRequest struct {
	api.Position
	PGN string `json:"pgn,omitempty"` // instead of the FEN; the moves follow its main line
}

type replayBody struct {
	Positions []step      `json:"positions"` // from the start
	Legal     []namedMove `json:"legal"`     // in the last
	Outcome   string      `json:"outcome,omitempty"`
	Chess960  bool        `json:"chess960"`
	Warnings  []string    `json:"warnings,omitempty"` // about the PGN
}

// replay gives a client with no rules of its own a game's positions and legal moves.
func replay(w http.ResponseWriter, r *http.Request) error {
	position, warnings, err := readReplay(w, r)
	if err != nil {
		return err
	}
	moves := position.Moves
	position.Moves = nil
	setup, board, err := variants.Read(position)
	if err != nil {
		return err
	}
	last := newPlayedPosition(board, namedMove{}, nil)
	body := replayBody{Positions: []step{last.step}, Legal: []namedMove{}, Chess960: setup.Chess960, Warnings: warnings}
	for _, move := range moves {
		last, err = last.play(move)
		if err != nil {
			return err
		}
		body.Positions = append(body.Positions, last.step)
	}
	for _, move := range last.board.Moves() {
		body.Legal = append(body.Legal, nameMove(last.board, move))
	}
	body.Outcome = variants.Outcome(last.board)
	return answer(w, body, nil)
}

func readReplay(w http.ResponseWriter, r *http.Request) (position api.Position, warnings []string, err error) {
	var request replayRequest
	err = readObject(w, r, &request)
	if err == nil && request.PGN != "" {
		line, err := pgn.ReadMainLine(request.PGN, request.Chess960)
		if err != nil {
			return request.Position, nil, api.Invalidf("%w", err)
		}
		request.Position = api.Position{FEN: line.FEN, Chess960: line.Chess960, Moves: append(line.Moves, request.Moves...)}
		warnings = line.Warnings
	}
	if len(request.Moves) > maxReplayMoves {
		err = api.Invalidf("this route takes at most %d moves", maxReplayMoves)
	}
	return request.Position, warnings, err
}

type variantsBody struct {
	Variants []variant `json:"variants"`
}

type variant struct {
	Name   string            `json:"name"`
	Title  string            `json:"title"`
	Pieces map[string]string `json:"pieces"`
}

func listVariants(w http.ResponseWriter, _ *http.Request) error {
	var body variantsBody
	for _, name := range variants.Names() {
		title, pieces, err := variants.Pieces(name)
		if err != nil {
			return err
		}
		body.Variants = append(body.Variants, variant{name, title, pieces})
	}
	return answer(w, body, nil)
}
