package display

import (
	"fmt"
	"io"

	"brethren/internal/api"
)

// Results prints a list of kept results.
func Results(out io.Writer, results []api.KeptResult) error {
	if len(results) == 0 {
		_, err := fmt.Fprintln(out, "No kept results.")
		return err
	}
	columns := newColumns(out)
	fmt.Fprint(columns, "ID\tKept\tDepth\tLines\tBest\tScore\tEngine\tOf\n")
	for _, result := range results {
		report, root := &result.Report, Root{result.WhiteToMove, result.MoveNumber}
		best, subject := report.Lines[0], fmt.Sprintf("%.90s", report.FEN)
		switch request := &result.Request; {
		case report.Checkpoint == "":
			subject += " (history not known)"
		case len(request.SearchMoves)+len(request.Exclude) > 0:
			subject += " (some moves)"
		case len(request.Moves) > 0:
			subject += " (with its game)"
		}
		fmt.Fprintf(columns, "%d\t%s\t%d\t%d\t%s\t%s\t%s\t%s\n", result.ID, result.Kept.Local().Format("2006-01-02 15:04"), report.Depth,
			len(report.Lines), root.moves(best.SAN[:1]), root.score(best.Score, best.Bound), api.Printable(report.Engine), api.Printable(subject))
	}
	return columns.Flush()
}
