package display

import (
	"fmt"
	"io"
	"strings"

	"brethren/internal/api"
)

// treeLineWidth bounds a line of moves beside the other columns.
const treeLineWidth = 64

// TreePosition prints a tree's moves at one position, with scores from White's side.
func TreePosition(out io.Writer, position *api.TreePosition) error {
	root, atLeast := Root{position.WhiteToMove, position.MoveNumber}, ""
	if position.AtLeast {
		atLeast = "≥"
	}
	fmt.Fprintln(out, api.Printable(position.FEN))
	switch {
	case position.Outcome != "":
		_, err := fmt.Fprintf(out, "The game is over: %s.\n", api.Printable(position.Outcome))
		return err
	case len(position.Moves) == 0:
		_, err := fmt.Fprintln(out, "The tree has not searched this position. `tree grow` with the same --moves grows it there.")
		return err
	}
	fmt.Fprintf(out, "%s%s%s\n\n", atLeast, plural(position.Positions, "position"), byEngines(position.Engines))
	columns, marked := newColumns(out), false
	fmt.Fprint(columns, "Move\tScore\tPositions\tLine\n")
	for _, move := range position.Moves {
		name, score := root.moves([]string{move.SAN}), "-"
		if move.Repertoire {
			name, marked = name+" *", true
		}
		if move.Score != nil {
			score = root.score(*move.Score, "")
		}
		fmt.Fprintf(columns, "%s\t%s\t%d\t%s\n", name, score, move.Positions, fit(root.moves(move.PVSAN), treeLineWidth))
	}
	if marked {
		fmt.Fprintln(columns, "* is in the repertoire")
	}
	return columns.Flush()
}

func byEngines(engines []string) string {
	switch names := api.Printable(strings.Join(engines, " and ")); len(engines) {
	case 0:
		return ""
	case 1:
		return ", searched by " + names
	default:
		return ", with mixed scores of " + names
	}
}

// Trees prints a list of trees.
func Trees(out io.Writer, trees []api.TreeSummary) error {
	if len(trees) == 0 {
		_, err := fmt.Fprintln(out, "No trees.")
		return err
	}
	columns := newColumns(out)
	fmt.Fprint(columns, "Name\tPositions\tBest\tSide\tEngine\tGrowth\n")
	for _, tree := range trees {
		best := "-"
		if root := (Root{tree.WhiteToMove, tree.MoveNumber}); tree.Best != nil && tree.Best.Score != nil {
			best = root.moves([]string{tree.Best.SAN}) + " " + root.score(*tree.Best.Score, "")
		}
		fmt.Fprintf(columns, "%s\t%d\t%s\t%s\t%s\t%s: %s\n", api.Printable(tree.Name), tree.Positions, best, api.Printable(string(tree.Settings.Side)),
			api.Printable(strings.Join(tree.Engines, " and ")), api.Printable(string(tree.Growth.State)), Growth(&tree))
	}
	return columns.Flush()
}

// Growth says in one line how far a tree's growth has come, and what it has changed.
func Growth(tree *api.TreeSummary) string {
	growth := &tree.Growth
	text := plural(growth.Positions, "new position")
	if growth.Limit > 0 && !growth.Ended() {
		text = fmt.Sprintf("%d of %s", growth.Positions, plural(growth.Limit, "new position"))
	}
	text += " in " + clock(growth.TimeMS)
	if growth.Best != nil {
		text += ", best " + BestMove(tree, growth.Best)
		if before := growth.Before; before != nil && (before.Move != growth.Best.Move || before.Score != growth.Best.Score) {
			text += " (was " + BestMove(tree, before) + ")"
		}
	}
	if growth.Message != "" {
		text += "; " + api.Printable(growth.Message)
	}
	return text
}

// BestMove writes a move of the position below which a tree grows, with its score from White's side.
func BestMove(tree *api.TreeSummary, best *api.BestMove) string {
	root := Root{tree.WhiteToMove, tree.MoveNumber}
	for range tree.Growth.Moves {
		root.WhiteToMove = !root.WhiteToMove
		if root.WhiteToMove {
			root.MoveNumber++
		}
	}
	return root.moves([]string{best.SAN}) + " " + root.score(best.Score, "")
}
