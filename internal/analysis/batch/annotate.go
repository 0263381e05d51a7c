package batch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"brethren/internal/api"
	"brethren/internal/chess/pgn"
)

// betterLinePlies is the longest suggested line, unless it ends in mate.
const betterLinePlies = 10

// pgn adds the analysis to the game, and writes it.
func (a *analysedGame) pgn() string {
	for _, l := range a.lines {
		for ply := max(0, l.first-1); ply < len(l.moves); ply++ {
			move := &l.moves[ply]
			move.Comments = withEval(move.Comments, l.forWhite(ply+1, scoreOf(a.result(l.at(ply+1)))))
			if played := (playedMove{l, ply}); played.isJudged() && markFor(a.loss(played)) != (mark{}) {
				a.markMove(played)
			}
		}
		if l.first == len(l.moves) {
			a.showCandidates(l)
		}
	}
	a.addTags()
	return a.game.String()
}

// forWhite writes the score of a ply's position in [%eval] format.
func (l *line) forWhite(ply int, score api.Score) string { return score.EvalText(l.whiteToMove(ply)) }

// evaluation is the comment on the first move of a suggested line.
func (l *line) evaluation(ply int, score api.Score, depth int) string {
	return fmt.Sprintf("%s at depth %d", l.forWhite(ply, score), depth)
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

// markMove marks a move, unless its annotator has, and adds the better lines: the
// best, and with MultiPV each other one that scores more than the played move.
func (a *analysedGame) markMove(m playedMove) {
	move, mark, report := &m.moves[m.ply], markFor(a.loss(m)), a.result(m.at(m.ply))
	if !move.HasMark() {
		move.Suffix = mark.suffix
	}
	comment := fmt.Sprintf("%s. %s was best.", mark.name, report.Lines[0].SAN[0])
	known := slices.Contains(move.Comments, comment) // from an earlier analysis
	if !known {
		move.Comments = append(move.Comments, comment)
	}
	for _, better := range report.Lines {
		san := better.SAN
		if san[0] == move.Text || chances(better.Score) <= chancesAfter(a.result(m.at(m.ply+1))) {
			break
		}
		isSame := func(v pgn.Variation) bool { return v.Moves[0].Text == san[0] }
		if known && slices.ContainsFunc(move.Variations, isSame) {
			continue
		}
		if !better.Score.Mate {
			san = san[:min(len(san), betterLinePlies)]
		}
		moves := movesOf(san)
		if len(report.Lines) > 1 {
			moves[0].Comments = []string{m.evaluation(m.ply, better.Score, report.Depth)}
		}
		move.Variations = append(move.Variations, pgn.Variation{Moves: moves})
	}
}

// showCandidates adds the best lines from a line's last position. PGN has no
// variation of a move that is yet to be played, so each repeats the last one.
func (a *analysedGame) showCandidates(l *line) {
	ply := len(l.moves)
	report := a.result(l.at(ply))
	if ply == 0 {
		a.game.Comments = withEval(a.game.Comments, l.forWhite(ply, scoreOf(report)))
	}
	for _, candidate := range report.Lines {
		evaluation := l.evaluation(ply, candidate.Score, report.Depth)
		if ply == 0 {
			a.game.Comments = append(a.game.Comments, evaluation+": "+strings.Join(candidate.SAN, " "))
			continue
		}
		last := &l.moves[ply-1]
		moves := movesOf(append([]string{last.Text}, candidate.SAN...))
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
	for _, player := range a.players() {
		a.game.SetTag(player.side+"Accuracy", fmt.Sprintf("%.1f", player.accuracy))
		for _, mark := range slices.Backward(marks) {
			a.game.SetTag(player.side+mark.plural, strconv.Itoa(player.marks[strings.ToLower(mark.plural)]))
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
