package display

import (
	"fmt"
	"io"
	"text/tabwriter"

	"brethren/internal/api"
)

func newColumns(out io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(out, 0, 0, 2, ' ', 0) }

// Status prints a cluster's workers and searches.
func Status(out io.Writer, address string, status *api.Status) error {
	workers, threads := status.Ready()
	fmt.Fprintf(out, "Brethren %s at %s: %s, %s, %s nodes/s\n", api.Printable(status.Version), address,
		plural(workers, "worker"), plural(threads, "thread"), Count(status.NPS))
	if status.Evaluator != "" {
		fmt.Fprintf(out, "Evaluator: %s\n", api.Printable(status.Evaluator))
	}
	if len(status.Workers) == 0 {
		fmt.Fprintln(out, "No workers: start one with `brethren worker --join HOST`.")
	} else {
		columns := newColumns(out)
		fmt.Fprint(columns, "\nWorker\tThreads\tNodes/s\tBusy\tJobs\tShards\tEntries\tHash\tState\n")
		for _, w := range status.Workers {
			state := w.State
			if w.Reason != "" {
				state += ": " + w.Reason
			}
			fmt.Fprintf(columns, "%s\t%d\t%s\t%.0f%%\t%d\t%d\t%s\t%d%%\t%s\n", api.Printable(w.Name), w.Threads, Count(w.NPS),
				100*w.Busy, w.Jobs, w.Shards, Count(uint64(w.Entries)), w.HashFull/10, api.Printable(state))
		}
		if err := columns.Flush(); err != nil {
			return err
		}
	}
	fmt.Fprintln(out)
	return Searches(out, status.Searches)
}

// Searches prints a list of searches.
func Searches(out io.Writer, searches []api.Summary) error {
	if len(searches) == 0 {
		_, err := fmt.Fprintln(out, "No searches.")
		return err
	}
	columns := newColumns(out)
	fmt.Fprint(columns, "ID\tState\tPriority\tStarted\tTime\tFound\tOf\n")
	for _, search := range searches {
		state, found, subject := string(search.State), "-", search.FEN
		if search.Detached {
			state += ", detached"
		}
		if best := search.Best; best != nil && search.Depth > 0 {
			root := Root{search.WhiteToMove, search.MoveNumber}
			found = fmt.Sprintf("%s %s at depth %d", root.moves(best.SAN[:1]), root.score(best.Score, best.Bound), search.Depth)
		}
		if search.FileName != "" {
			found, subject = FileProgress(&api.Report{File: search.File}), search.FileName
		}
		fmt.Fprintf(columns, "%s\t%s\t%s\t%s\t%s\t%s\t%.90s\n", search.ID, state, search.Priority,
			search.Started.Local().Format("Jan _2 15:04"), clock(search.TimeMS), found, api.Printable(subject))
	}
	return columns.Flush()
}
