package display

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"brethren/internal/api"
)

const (
	rowFormat = "%5s %7s %7s %6s %6s %5s  %s%s"
	// mostSparks is the most workers that a row draws one by one.
	mostSparks = 16
	// In a solved position, iterations take almost no time. Beyond racingDepth, one
	// that changes nothing gets a row only if racingPauseMS has passed since the last row.
	racingDepth   = 30
	racingPauseMS = 100
)

// table has a row for each depth and line, above a live panel of the workers.
type table struct {
	screen
	root      Root
	started   bool
	busyWidth int        // the width of the workers' column
	last      api.Report // the last iteration that got rows
}

// NewTable returns a view for people.
func NewTable(out, notes io.Writer, root Root) View {
	return &table{screen: screen{out: out, notes: notes}, root: root}
}

// Snapshot prints one report as a result is printed.
func Snapshot(out io.Writer, root Root, report *api.Report) error {
	t := &table{screen: screen{out: out}, root: root}
	lines := append([]string{api.Printable(report.FEN)}, t.summary(report)...)
	if report.Type != api.Result {
		lines = append(lines, "", strings.TrimSpace("The search goes on. "+api.Printable(report.Message)))
	} else if report.Message != "" {
		lines = append(lines, "", "Note: "+api.Printable(report.Message))
	}
	_, err := fmt.Fprintln(out, strings.Join(lines, "\n"))
	return err
}

func (t *table) Show(report *api.Report) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.notice(report) {
		return
	}
	switch report.Type {
	case api.Earlier:
		heading := fmt.Sprintf("An earlier search reached depth %d in %s:", report.Depth, clock(report.TimeMS))
		if report.Message != "" {
			heading = fmt.Sprintf("%s (%s):", strings.TrimSuffix(heading, ":"), api.Printable(report.Message))
		}
		t.print(t.out, append(append([]string{heading}, t.lines(report)...), "")...)
	case api.Iteration:
		if !t.racing(report) {
			t.print(t.out, t.rows(report)...)
			t.last = *report
		}
		t.setPanel(t.live(report))
	case api.Update:
		t.setPanel(t.live(report))
	case api.Result:
		t.setPanel(nil)
		t.print(t.out, t.summary(report)...)
	}
}

func (t *table) racing(report *api.Report) bool {
	return report.Depth > racingDepth && report.TimeMS-t.last.TimeMS < racingPauseMS &&
		slices.EqualFunc(report.Lines, t.last.Lines, func(a, b api.Line) bool { return a.Move == b.Move && a.Score == b.Score })
}

// style wraps text in an ANSI attribute, on a terminal.
func (t *table) style(attribute int, text string) string {
	if _, _, ok := terminalSize(t.out); !ok || os.Getenv("NO_COLOR") != "" {
		return text
	}
	return fmt.Sprintf("\x1b[%dm%s\x1b[0m", attribute, text)
}

// ANSI attributes.
const (
	bold = 1
	dim  = 2
)

func (t *table) rows(report *api.Report) (rows []string) {
	width, _, ok := terminalSize(t.out)
	if !ok {
		width = math.MaxInt
	}
	if !t.started {
		t.started = true
		t.busyWidth = len("Busy") + 2
		rows = append(rows, fit(api.Printable(report.FEN), width-2), "")
		rows = append(rows, t.style(bold, fmt.Sprintf(rowFormat, "Depth", "Score", "Time", "Nodes", "Speed", "EBF", t.padded("Busy"), "Line")))
	}
	for i, line := range report.Lines {
		score, moves := t.root.score(line.Score, line.Bound), t.root.moves(line.SAN)
		if i > 0 {
			rows = append(rows, t.style(dim, fit(fmt.Sprintf(rowFormat, "", score, "", "", "", "", t.padded(""), moves), width-2)))
			continue
		}
		busy := sparks(report.Workers)
		if len(report.Workers) > mostSparks {
			busy = fmt.Sprintf("%.0f%%", 100*meanBusy(report.Workers))
		}
		rows = append(rows, fit(fmt.Sprintf(rowFormat, fmt.Sprint(report.Depth), score, clock(report.TimeMS),
			Count(report.Nodes), Count(report.NPS), factor(report.EBF), t.padded(busy), moves), width-2))
	}
	return rows
}

// padded widens the workers' column as workers join.
func (t *table) padded(text string) string {
	t.busyWidth = max(t.busyWidth, len([]rune(text))+2)
	return fmt.Sprintf("%-*s", t.busyWidth, text)
}

func meanBusy(workers []api.WorkerShare) (mean float64) {
	for _, worker := range workers {
		mean += worker.Busy / float64(len(workers))
	}
	return mean
}

// live is the panel: the iteration in progress, and each worker's part.
func (t *table) live(report *api.Report) []string {
	status := fmt.Sprintf("Searching depth %d", report.Depth+1)
	switch {
	case report.Horizon > 0:
		return append([]string{"", fmt.Sprintf("Swindles, with a mistake within %d plies:", report.Horizon)}, t.lines(report)...)
	case len(report.Lines) > 0 && report.Lines[0].Bound != "":
		status += ": " + t.root.moves(report.Lines[0].SAN[:1]) + " " + t.root.score(report.Lines[0].Score, report.Lines[0].Bound)
	case report.CurrentMove != "":
		status += fmt.Sprintf(", move %d", report.CurrentMoveNumber)
	}
	return append([]string{"", status + " · " + effort(report)}, workerRows(report)...)
}

func effort(report *api.Report) string {
	text := fmt.Sprintf("%s · %s nodes · %s nodes/s", clock(report.TimeMS), Count(report.Nodes), Count(report.NPS))
	if report.Engine != "" && report.Engine != api.OwnEngine {
		text = api.Printable(report.Engine) + " · " + text
	}
	if report.TablebaseHits > 0 {
		text += fmt.Sprintf(" · %s tablebase hits", Count(report.TablebaseHits))
	}
	return text
}

func workerRows(report *api.Report) (rows []string) {
	width := 0
	for _, worker := range report.Workers {
		width = max(width, len(worker.Name))
	}
	for _, worker := range report.Workers {
		rows = append(rows, fmt.Sprintf("  %-*s  %s %3.0f%% busy  %6s nodes  %s, %s", width, api.Printable(worker.Name),
			bar(worker.Busy, 16), 100*worker.Busy, Count(worker.Nodes), plural(worker.Threads, "thread"), plural(int(worker.Jobs), "job")))
	}
	return rows
}

// lines gives each line in full, with what a swindle has found.
func (t *table) lines(report *api.Report) (rows []string) {
	for _, line := range report.Lines {
		rows = append(rows, fmt.Sprintf("%8s  %s", t.root.score(line.Score, line.Bound), t.root.moves(line.SAN)))
		if line.E0 != nil && line.E1 != nil {
			rows = append(rows, fmt.Sprintf("%10sE0 %s with best play, E1 %s after one mistake", "", t.root.score(*line.E0, ""), t.root.score(*line.E1, "")))
		}
		if line.Trap != nil {
			rows = append(rows, fmt.Sprintf("%10sTrap: %s", "", t.root.trap(line.Trap)))
		}
	}
	return rows
}

func (t *table) summary(report *api.Report) []string {
	switch {
	case report.Outcome != "":
		return []string{t.root.outcome(report.Outcome)}
	case len(report.Lines) == 0:
		return []string{"Nothing has been searched."}
	case report.Depth == 0:
		return []string{"No depth was finished. A legal move: " + t.root.moves(report.Lines[0].SAN[:1])}
	}
	best := fmt.Sprintf("Best move: %s (%s)", t.root.moves(report.Lines[0].SAN[:1]), t.root.score(report.Lines[0].Score, report.Lines[0].Bound))
	rows := append([]string{"", t.style(bold, best)}, t.lines(report)...)
	rows = append(rows, "", fmt.Sprintf("Depth %d/%d · %s", report.Depth, report.SelDepth, effort(report)),
		fmt.Sprintf("Branching factor: %s effective, %s over two plies, %s mean", factor(report.EBF), factor(report.EBF2), factor(report.MeanBranching)))
	if report.Horizon > 0 {
		return rows // the workers' shares leave out the study of mistakes
	}
	if hash := report.Hash; len(report.Workers) > 1 && cmp.Or(report.Engine, api.OwnEngine) == api.OwnEngine {
		rows = append(rows, fmt.Sprintf("Shared table: %s stores, %s probes, %s hits", Count(hash.Stores), Count(hash.Probes), Count(hash.Hits)))
	}
	return append(rows, workerRows(report)...)
}
