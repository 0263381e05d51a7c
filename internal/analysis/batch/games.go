package batch

import (
	"fmt"
	"slices"
	"strings"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/chess/pgn"
)

// betterLinePlies is the longest suggested line, unless it ends in mate.
const betterLinePlies = 10

// games reads the input as PGN.
func (f *Analysis) games() func() (item, error) {
	reader, number := pgn.NewReader(f.Input), 0
	return func() (item, error) {
		game, err := reader.Next()
		if game == nil {
			return item{}, err
		}
		if err == nil && game.Empty() {
			return f.copied(game.Line, game.Text+"\n\n", nil), nil
		}
		number++
		steps, illegal := game.Replay(f.Search.Chess960)
		if err == nil {
			err = illegal
		}
		if err != nil {
			return f.copied(game.Line, game.Text+"\n\n", err), nil
		}
		a := analysedGame{game: game, number: number, steps: steps}
		if f.Last {
			a.first = len(steps) - 1
		}
		return item{line: game.Line, positions: positionsOf(steps)[a.first:], render: func(results []api.Report) string {
			a.results = results
			if f.JSON {
				return a.json()
			}
			return a.pgn()
		}}, nil
	}
}

// positionsOf gives each step the history that can still matter: the moves since
// the last capture or pawn move. That keeps requests small in the longest game.
func positionsOf(steps []pgn.Step) []api.Position {
	positions := make([]api.Position, len(steps))
	var position api.Position
	for i, step := range steps {
		if step.Reached == "" || step.Position.HalfMoves() == 0 {
			position = api.Position{FEN: step.Position.FEN(), Chess960: step.Position.Chess960()}
		} else {
			position.Moves = append(position.Moves, step.Reached)
		}
		positions[i] = position
		positions[i].Moves = slices.Clip(position.Moves)
	}
	return positions
}

// analysedGame is a game with the results of its positions. Those before the ply
// first were not searched.
type analysedGame struct {
	game    *pgn.Game
	number  int
	steps   []pgn.Step
	first   int
	results []api.Report
}

func (a *analysedGame) result(ply int) api.Report { return a.results[ply-a.first] }

// loss returns the winning chances lost by the move played at a ply. It reports
// false for a null move, at the game's end, and for a position not searched.
func (a *analysedGame) loss(ply int) (float64, bool) {
	if ply < a.first || ply == len(a.game.Moves) || a.steps[ply+1].Reached == "" {
		return 0, false
	}
	return lossOf(a.steps[ply+1].Reached, a.result(ply), a.result(ply+1)), true
}

// accuracies has an entry for each side, "White" or "Black", that made a move.
func (a *analysedGame) accuracies() map[string]float64 {
	losses := map[string][]float64{}
	for ply := range a.game.Moves {
		if loss, ok := a.loss(ply); ok {
			side := "Black"
			if a.whiteToMove(ply) {
				side = "White"
			}
			losses[side] = append(losses[side], loss)
		}
	}
	accuracies := map[string]float64{}
	for side := range losses {
		accuracies[side] = accuracy(losses[side])
	}
	return accuracies
}

func (a *analysedGame) whiteToMove(ply int) bool { return a.steps[ply].Position.Side() == chess.White }

// inGame is what JSON adds for a position of a game.
type inGame struct {
	Game     int                `json:"game"`
	Ply      int                `json:"ply"`
	Played   string             `json:"played,omitempty"`
	Loss     *float64           `json:"loss,omitempty"`
	Mark     string             `json:"mark,omitempty"`
	Accuracy map[string]float64 `json:"accuracy,omitempty"`
}

func (a *analysedGame) json() string {
	var lines strings.Builder
	for ply := a.first; ply < len(a.steps); ply++ {
		line, place := a.game.Line, &inGame{Game: a.number, Ply: ply}
		if ply < len(a.game.Moves) {
			line, place.Played = a.game.Moves[ply].Line, a.game.Moves[ply].Text
		} else {
			place.Accuracy = map[string]float64{}
			for side, value := range a.accuracies() {
				place.Accuracy[strings.ToLower(side)] = value
			}
		}
		if loss, ok := a.loss(ply); ok {
			place.Loss, place.Mark = new(tenths(loss)), markFor(loss).suffix
		}
		lines.WriteString(jsonLine(result{Report: a.result(ply), Line: line, inGame: place}))
	}
	return lines.String()
}

func (a *analysedGame) pgn() string {
	moves := a.game.Moves
	for ply := max(0, a.first-1); ply < len(moves); ply++ {
		moves[ply].Comments = withEval(moves[ply].Comments, a.forWhite(ply+1, scoreOf(a.result(ply+1))))
		if loss, ok := a.loss(ply); ok && markFor(loss) != (mark{}) {
			markMove(&moves[ply], markFor(loss), a.result(ply).Lines[0])
		}
	}
	if a.first == len(moves) {
		a.showCandidates()
	}
	a.addTags()
	return a.game.String()
}

// forWhite writes a score in [%eval] format: from White's side, with no plus sign.
func (a *analysedGame) forWhite(ply int, score api.Score) string {
	if !a.whiteToMove(ply) {
		score = score.Negate()
	}
	return strings.TrimPrefix(score.String(), "+")
}

// withEval puts the evaluation in the first comment, where programs look for it.
// An existing [%eval] becomes [%oldeval], so that a move has just one.
func withEval(comments []string, score string) []string {
	eval := "[%eval " + score + "]"
	for i := range comments {
		comments[i] = strings.ReplaceAll(comments[i], "[%eval", "[%oldeval")
	}
	if len(comments) > 0 && strings.HasPrefix(comments[0], "[%") {
		comments[0] = eval + " " + comments[0]
		return comments
	}
	return slices.Insert(comments, 0, eval)
}

// markMove marks a move, unless its annotator has, and adds the better line.
func markMove(move *pgn.Move, m mark, best api.Line) {
	if !move.HasMark() {
		move.Suffix = m.suffix
	}
	if comment := fmt.Sprintf("%s. %s was best.", m.name, best.SAN[0]); !slices.Contains(move.Comments, comment) {
		move.Comments = append(move.Comments, comment)
		line := best.SAN
		if !best.Score.Mate {
			line = line[:min(len(line), betterLinePlies)]
		}
		move.Variations = append(move.Variations, pgn.Variation{Moves: movesOf(line)})
	}
}

// showCandidates adds the lines from the game's current position. PGN has no
// variation of a move that is yet to be played, so each repeats the last one.
func (a *analysedGame) showCandidates() {
	ply := len(a.game.Moves)
	report := a.result(ply)
	if ply == 0 {
		a.game.Comments = withEval(a.game.Comments, a.forWhite(ply, scoreOf(report)))
	}
	for _, line := range report.Lines {
		evaluation := fmt.Sprintf("%s at depth %d", a.forWhite(ply, line.Score), report.Depth)
		if ply == 0 {
			a.game.Comments = append(a.game.Comments, evaluation+": "+strings.Join(line.SAN, " "))
			continue
		}
		last := &a.game.Moves[ply-1]
		moves := movesOf(append([]string{last.Text}, line.SAN...))
		moves[1].Comments = []string{evaluation}
		last.Variations = append(last.Variations, pgn.Variation{Moves: moves})
	}
}

func movesOf(san []string) []pgn.Move {
	moves := make([]pgn.Move, len(san))
	for i, text := range san {
		moves[i].Text = text
	}
	return moves
}

func (a *analysedGame) addTags() {
	accuracies := a.accuracies()
	for _, side := range []string{"White", "Black"} {
		if value, ok := accuracies[side]; ok {
			a.game.SetTag(side+"Accuracy", fmt.Sprintf("%.1f", value))
		}
	}
	var engines []string
	for _, report := range a.results {
		if len(report.Lines) > 0 && !slices.Contains(engines, engineOf(report)) {
			engines = append(engines, engineOf(report))
		}
	}
	slices.Sort(engines)
	if engines != nil {
		a.game.SetTag("AnalysisEngine", strings.Join(engines, ", "))
	}
}
