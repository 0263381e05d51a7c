// Package export writes kept results for other programs.
package export

import (
	"fmt"

	"brethren/internal/api"
	"brethren/internal/chess/pgn"
	"brethren/internal/game/variants"
)

// PGN writes a result as a game from its position. The best line is the main line,
// the others are variations, and each has its score and depth on its first move.
func PGN(result *api.KeptResult) (string, error) {
	report := &result.Report
	if !variants.IsChess(result.Request.Position) {
		return "", api.Invalidf("result %d is not of chess, so it has no PGN", result.ID)
	}
	game := pgn.Game{Result: "*", Tags: []pgn.Tag{
		{Name: "Event", Value: fmt.Sprint("Analysis to depth ", report.Depth)}, {Name: "Site", Value: "?"},
		{Name: "Date", Value: result.Kept.Format("2006.01.02")}, {Name: "Round", Value: "?"},
		{Name: "White", Value: "?"}, {Name: "Black", Value: "?"}, {Name: "Result", Value: "*"},
		{Name: "SetUp", Value: "1"}, {Name: "FEN", Value: report.FEN},
	}}
	if result.Request.Chess960 || result.Request.Variant == "chess960" {
		game.SetTag("Variant", "Chess960")
	}
	if report.Engine != "" {
		game.SetTag("Annotator", api.Printable(report.Engine))
	}
	if report.Message != "" {
		game.Comments = []string{report.Message}
	}
	for i, line := range report.Lines {
		moves := make([]pgn.Move, len(line.SAN))
		for ply, san := range line.SAN {
			moves[ply].Text = san
		}
		moves[0].Comments = []string{fmt.Sprintf("[%%eval %s,%d]", evalText(line.Score, result.WhiteToMove), report.Depth)}
		if i == 0 {
			game.Moves = moves
		} else {
			game.Moves[0].Variations = append(game.Moves[0].Variations, pgn.Variation{Moves: moves})
		}
	}
	return game.String(), nil
}

// evalText writes a root move's score from White's side, for the position after the move.
func evalText(score api.Score, whiteToMove bool) string {
	if score.Mate && score.Value > 0 {
		score.Value--
	}
	return score.EvalText(whiteToMove)
}
