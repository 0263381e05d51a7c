package batch

import (
	"slices"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/chess/pgn"
	"brethren/internal/game/variants"
)

// analysedGame is a game with the searches that its annotation needs.
type analysedGame struct {
	game   *pgn.Game
	number int
	lines  []*line // the main line, then any variations in the order of the text

	positions []api.Position
	// movesAt lists, for each position, the moves played from it or into it.
	movesAt [][]playedMove
	// draws has the positions in which a line ends in a draw by rule.
	draws map[int]chess.Ending
	// matedAnyway has the positions after a move whose better move is mated too.
	matedAnyway map[int]bool
	// results has one report for each position. A second block of that length
	// follows, for the check of the move that led there.
	results []api.Report
}

// line is the main line or a variation.
type line struct {
	moves  []pgn.Move
	steps  []pgn.Step
	offset int   // the plies played in the game before its start
	first  int   // the first ply that is searched
	index  []int // for each ply from first on, its place in the game's positions
}

// playedMove is the move at one ply of a line.
type playedMove struct {
	*line
	ply int
}

func (l *line) at(ply int) int { return l.index[ply-l.first] }

// isJudged is false for a null move, at the line's end, and where nothing is searched.
func (m playedMove) isJudged() bool {
	return m.ply >= m.first && m.ply < len(m.moves) && m.steps[m.ply+1].Reached != ""
}

// addLine lists the positions of a line, and of its variations if they are wanted.
// A variation shares its start with its parent, whose index there is parent, or -1.
func (a *analysedGame) addLine(f *Analysis, variation pgn.Variation, start api.Position, offset, parent int) {
	l := &line{moves: variation.Moves, steps: variation.Steps, offset: offset}
	if f.Last {
		l.first = len(l.moves)
	}
	a.lines = append(a.lines, l)
	positions := positionsOf(start, l.steps)
	for ply := l.first; ply < len(positions); ply++ {
		if ply == 0 && parent >= 0 {
			l.index = append(l.index, parent)
			continue
		}
		l.index = append(l.index, len(a.positions))
		a.positions, a.movesAt = append(a.positions, positions[ply]), append(a.movesAt, nil)
	}
	// A draw that could be claimed counts unless the game was decided, or with
	// Last may still go on.
	result := a.game.Outcome()
	if result == "1/2-1/2" || !f.Last && (result == "*" || len(a.lines) > 1) {
		if ending := claimableDraw(positions[len(l.moves)]); ending != chess.Ongoing {
			a.draws[l.at(len(l.moves))] = ending
		}
	}
	for ply, move := range l.moves {
		from := -1
		if ply >= l.first {
			from = l.at(ply)
		}
		if played := (playedMove{l, ply}); played.isJudged() {
			a.movesAt[from] = append(a.movesAt[from], played)
			a.movesAt[l.at(ply+1)] = append(a.movesAt[l.at(ply+1)], played)
		}
		for _, variation := range move.Variations {
			if f.Variations && len(variation.Moves) > 0 {
				a.addLine(f, variation, positions[ply], offset+ply, from)
			}
		}
	}
}

// positionsOf gives each step the history that can still matter: the moves since
// the last capture or pawn move. That keeps requests small in the longest game.
func positionsOf(start api.Position, steps []pgn.Step) []api.Position {
	positions := []api.Position{start}
	for i, step := range steps[1:] {
		if step.Reached == "" || step.Position.HalfMoves() == 0 {
			positions = append(positions, withoutHistory(step))
		} else {
			positions = append(positions, after(positions[i], step.Reached))
		}
	}
	return positions
}

func withoutHistory(step pgn.Step) api.Position {
	return api.Position{FEN: step.Position.FEN(), Chess960: step.Position.Chess960()}
}

func after(position api.Position, move string) api.Position {
	position.Moves = append(slices.Clip(position.Moves), move)
	return position
}

// claimableDraw returns the rule by which a position is a draw although it has
// moves, or Ongoing. A search of such a position would play on.
func claimableDraw(position api.Position) chess.Ending {
	setup, _, err := variants.Read(position)
	if err != nil {
		return chess.Ongoing // its search reports the error
	}
	game, err := chess.Replay(&setup)
	if err != nil {
		return chess.Ongoing
	}
	if ending := game.Ending(); ending == chess.FiftyMoveRule || ending == chess.Repetition {
		return ending
	}
	return chess.Ongoing
}

// result is a position's report. At a draw by rule it has an outcome and no lines.
func (a *analysedGame) result(index int) api.Report {
	report := a.results[index]
	if ending, isDraw := a.draws[index]; isDraw {
		report.Outcome, report.Lines, report.BestMove = ending.Outcome(), []api.Line{}, nil
	}
	return report
}
