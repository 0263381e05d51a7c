package batch

import (
	"io"
	"strings"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/chess/pgn"
)

// games reads the input as PGN.
func (f *Analysis) games(input io.Reader) func() (item, error) {
	reader, number := pgn.NewReader(input), 0
	return func() (item, error) {
		game, err := reader.Next()
		if game == nil {
			return item{}, err
		}
		if err == nil && game.Empty() {
			return f.copied(game.Line, game.Text+"\n\n", nil), nil
		}
		number++
		var steps []pgn.Step
		if err == nil {
			steps, err = game.Replay(f.Search.Chess960)
		}
		if err != nil {
			if !f.JSON && strings.HasSuffix(game.Text, `"]`) {
				game.Text += "\n\n*" // or other programs would give these tags to the next game
			}
			return f.copied(game.Line, game.Text+"\n\n", err), nil
		}
		a := &analysedGame{game: game, number: number, draws: map[int]chess.Ending{}, matedAnyway: map[int]bool{}}
		a.addLine(f, pgn.Variation{Moves: game.Moves, Steps: steps}, withoutHistory(steps[0]), 0, -1)
		a.results = make([]api.Report, 2*len(a.positions))
		it := item{line: game.Line, positions: a.positions, results: a.results, checks: a.checks, render: a.pgn, text: game.Text}
		if f.JSON {
			it.render, it.text = a.json, ""
		}
		for _, warning := range game.Warnings {
			it.warnings = append(it.warnings, warning)
		}
		return it, nil
	}
}

// player sums up one side's moves in the main line.
type player struct {
	side     string // White or Black
	accuracy float64
	marks    map[string]int // by the mark's plural, in lower case
}

// players has an entry for each side that made a move that is judged.
func (a *analysedGame) players() (players []player) {
	main := a.lines[0]
	for _, side := range []string{"White", "Black"} {
		var losses []float64
		for ply := range main.moves {
			if move := (playedMove{main, ply}); move.isJudged() && main.whiteToMove(ply) == (side == "White") {
				losses = append(losses, a.loss(move))
			}
		}
		if losses != nil {
			players = append(players, player{side, accuracy(losses), countMarks(losses)})
		}
	}
	return players
}

func (l *line) whiteToMove(ply int) bool { return l.steps[ply].Position.Side() == chess.White }

// inGame is what JSON adds for a position of a game.
type inGame struct {
	Game      int                       `json:"game"`
	Variation int                       `json:"variation,omitempty"`
	Ply       int                       `json:"ply"`
	Played    string                    `json:"played,omitempty"`
	Loss      *float64                  `json:"loss,omitempty"`
	Mark      string                    `json:"mark,omitempty"`
	Accuracy  map[string]float64        `json:"accuracy,omitempty"`
	Marks     map[string]map[string]int `json:"marks,omitempty"`
}

func (a *analysedGame) json() string {
	var text strings.Builder
	for number, l := range a.lines {
		for ply := l.first; ply < len(l.steps); ply++ {
			inputLine, place := a.game.Line, &inGame{Game: a.number, Variation: number, Ply: l.offset + ply}
			if ply < len(l.moves) {
				inputLine, place.Played = l.moves[ply].Line, l.moves[ply].Text
			} else if number == 0 {
				place.Accuracy, place.Marks = map[string]float64{}, map[string]map[string]int{}
				for _, player := range a.players() {
					side := strings.ToLower(player.side)
					place.Accuracy[side], place.Marks[side] = player.accuracy, player.marks
				}
			}
			if move := (playedMove{l, ply}); move.isJudged() {
				loss := a.loss(move)
				place.Loss, place.Mark = new(tenths(loss)), markFor(loss).suffix
			}
			text.WriteString(jsonLine(result{Report: a.result(l.at(ply)), Line: inputLine, inGame: place}))
		}
	}
	return text.String()
}
