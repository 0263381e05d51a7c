package display

import (
	"cmp"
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
	if status.Problem != "" {
		fmt.Fprintf(out, "Nothing can search: %s.\n", api.Printable(status.Problem))
	} else if len(status.Workers) == 0 {
		fmt.Fprintln(out, "No workers: start one with `brethren worker --join HOST`.")
	}
	if len(status.Workers) > 0 {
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
		if err := workerSettings(out, status.Workers); err != nil {
			return err
		}
	}
	fmt.Fprintln(out)
	return Searches(out, status.Searches)
}

// workerSettings prints what each worker was started with.
func workerSettings(out io.Writer, workers []api.Worker) error {
	columns := newColumns(out)
	fmt.Fprint(columns, "\nWorker\tVersion\tAddress\tTable\tShard\tTablebases\tEngine\n")
	for _, w := range workers {
		tablebases := "none"
		if w.TablebasePieces > 0 {
			tablebases = plural(w.TablebasePieces, "piece")
		}
		fmt.Fprintf(columns, "%s\t%s\t%s\t%d MB\t%d MB\t%s\t%s\n", api.Printable(w.Name), orDash(w.Version), orDash(w.Address),
			w.HashBytes>>20, w.ShardBytes>>20, tablebases, orDash(w.Engine))
	}
	return columns.Flush()
}

func orDash(text string) string { return cmp.Or(api.Printable(text), "-") }

// Searches prints a list of searches.
func Searches(out io.Writer, searches []api.Summary) error {
	if len(searches) == 0 {
		_, err := fmt.Fprintln(out, "No searches.")
		return err
	}
	columns := newColumns(out)
	fmt.Fprint(columns, "ID\tState\tPriority\tClient\tClock\tStarted\tTime\tFound\tOf\n")
	for _, search := range searches {
		state, found, subject := string(search.State), "-", search.FEN
		if search.Detached {
			state += ", detached"
		}
		if search.Ponder {
			state += ", pondering"
		}
		clocks := "-"
		if search.Clock != nil {
			clocks = search.Clock.String()
		}
		if best := search.Best; best != nil && search.Depth > 0 {
			root := Root{search.WhiteToMove, search.MoveNumber}
			found = fmt.Sprintf("%s %s at depth %d", root.moves(best.SAN[:1]), root.score(best.Score, best.Bound), search.Depth)
			if search.Engine != "" && search.Engine != api.OwnEngine {
				found += " by " + api.Printable(search.Engine)
			}
		}
		if search.FileName != "" {
			found, subject = FileProgress(&api.Report{File: search.File}), search.FileName
		}
		fmt.Fprintf(columns, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%.90s\n", search.ID, state, search.Priority, orDash(search.Client), clocks,
			search.Started.Local().Format("Jan _2 15:04"), clock(search.TimeMS), found, api.Printable(subject))
	}
	return columns.Flush()
}
