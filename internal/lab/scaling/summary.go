package scaling

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"brethren/internal/api"
	"brethren/internal/lab/estimate"
	"brethren/internal/lab/scaling/trial"
)

// Summary is one cluster size against the baseline, the smallest. Ratios are
// geometric means over the positions, each of which counts once however often
// it was repeated.
type Summary struct {
	Workers  int
	Names    []string // of a running cluster's workers
	Emulated bool
	Nodes    float64 // in a search
	NPS      float64
	// SolveSpeedUp is the gain in time to solution, if there were problems.
	SolveSpeedUp       estimate.Estimate
	Unsolved, Attempts int
	// Speed is the gain in nodes per second, and SpeedUp that in time to depth.
	Speed, SpeedUp estimate.Estimate
	Efficiency     float64 // Speed, over the ratio of capacities
	Overhead       float64 // the extra nodes' share of the baseline's
	FromShards     estimate.Estimate

	// Peer is another engine, with the same gains for as many threads.
	Peer                                     string
	PeerSpeed, PeerSpeedUp, PeerSolveSpeedUp estimate.Estimate

	Busy, Behind, EBF, MeanBranching float64
	Jobs, Messages, Bytes            float64 // per million nodes
	BytesIn                          float64 // per second, into the worker that gets most
	Agreed, Compared                 int
	MembersChanged, OthersSearched   bool
}

// Summarise gives a summary for each number of workers, in rising order.
func Summarise(rows []Row) (summaries []Summary) {
	bySize := func(kind func(Row) bool) map[int]runs {
		sizes := map[int]runs{}
		for _, row := range rows {
			if kind(row) {
				sizes[row.Workers] = append(sizes[row.Workers], row)
			}
		}
		return sizes
	}
	own := bySize(func(r Row) bool { return !r.Peer })
	cold := bySize(func(r Row) bool { return !r.Peer && !r.Warm && r.SolveSeconds == 0 })
	warm := bySize(func(r Row) bool { return r.Warm })
	solving := bySize(func(r Row) bool { return !r.Peer && r.SolveSeconds > 0 })
	peer := bySize(func(r Row) bool { return r.Peer && r.SolveSeconds == 0 })
	peerSolving := bySize(func(r Row) bool { return r.Peer && r.SolveSeconds > 0 })
	counts := slices.Sorted(maps.Keys(cold))
	for _, count := range counts {
		s := summaryOf(cold[count], cold[counts[0]], warm[count])
		s.SolveSpeedUp, s.Attempts = solving[counts[0]].over(solving[count], timeToSolution), len(solving[count])
		for _, row := range own[count] {
			s.MembersChanged, s.OthersSearched = s.MembersChanged || row.MembersChanged, s.OthersSearched || row.OtherSearches > 0
			if row.SolveSeconds > 0 && row.SolvedSeconds == 0 {
				s.Unsolved++
			}
		}
		if these, baseline := peer[count], peer[counts[0]]; len(these) > 0 {
			s.Peer, s.PeerSpeed, s.PeerSpeedUp = these[0].Testbed, these.over(baseline, nps), baseline.over(these, seconds)
			s.PeerSolveSpeedUp = peerSolving[counts[0]].over(peerSolving[count], timeToSolution)
		}
		summaries = append(summaries, s)
	}
	return summaries
}

type runs []Row

func nodes(r Row) float64   { return float64(max(r.Nodes, 1)) }
func seconds(r Row) float64 { return max(r.Seconds, 1e-9) }
func nps(r Row) float64     { return nodes(r) / seconds(r) }

func timeToSolution(r Row) float64 {
	return cmp.Or(r.SolvedSeconds, trial.UnsolvedFactor*r.SolveSeconds)
}

func (rs runs) values(figure func(Row) float64) (values []float64) {
	for _, row := range rs {
		values = append(values, figure(row))
	}
	return values
}

func (rs runs) sum(figure func(Row) float64) (sum float64) {
	for _, value := range rs.values(figure) {
		sum += value
	}
	return sum
}

func (rs runs) mean(figure func(Row) float64) float64 { return rs.sum(figure) / float64(len(rs)) }

func (rs runs) byPosition() map[string]runs {
	groups := map[string]runs{}
	for _, row := range rs {
		groups[row.FEN] = append(groups[row.FEN], row)
	}
	return groups
}

// over estimates the ratio of a figure in two sets of runs, position by position.
func (rs runs) over(others runs, figure func(Row) float64) estimate.Estimate {
	var ratios []float64
	below := others.byPosition()
	for fen, above := range rs.byPosition() {
		if len(below[fen]) > 0 {
			ratios = append(ratios, estimate.Of(above.values(figure)).Mean/estimate.Of(below[fen].values(figure)).Mean)
		}
	}
	if len(ratios) == 0 {
		return estimate.Estimate{}
	}
	return estimate.Of(ratios)
}

func summaryOf(rs, baseline, warm runs) Summary {
	millions := rs.sum(nodes) / 1e6
	s := Summary{
		Workers: rs[0].Workers, Emulated: rs[0].Emulated,
		Nodes: estimate.Of(rs.values(nodes)).Mean, NPS: estimate.Of(rs.values(nps)).Mean,
		Speed: rs.over(baseline, nps), SpeedUp: baseline.over(rs, seconds), FromShards: rs.over(warm, seconds),
		Overhead:      rs.over(baseline, nodes).Mean - 1,
		Busy:          rs.mean(func(r Row) float64 { return r.Busy }),
		Behind:        rs.mean(func(r Row) float64 { return r.Behind }),
		EBF:           rs.mean(func(r Row) float64 { return r.EBF }),
		MeanBranching: rs.mean(func(r Row) float64 { return r.MeanBranching }),
		Jobs:          rs.sum(func(r Row) float64 { return float64(r.Jobs) }) / millions,
		Messages:      rs.sum(func(r Row) float64 { return float64(r.Messages) }) / millions,
		Bytes:         rs.sum(func(r Row) float64 { return float64(r.Bytes) }) / millions,
		BytesIn:       rs.sum(func(r Row) float64 { return float64(r.MostBytesIn) }) / rs.sum(seconds),
	}
	s.Efficiency = s.Speed.Mean * baseline[0].Capacity / rs[0].Capacity
	if rs[0].Testbed == "cluster" {
		s.Names = rs[0].WorkerNames
	}
	for _, row := range rs {
		if row.DeeperMove != "" {
			s.Compared++
			if row.Move == row.DeeperMove {
				s.Agreed++
			}
		}
	}
	return s
}

// paceTolerance is the fraction by which a paced worker may fall behind without a warning.
const paceTolerance = 0.03

// Warnings lists the reasons to doubt the summaries.
func Warnings(summaries []Summary) (warnings []string) {
	for _, s := range summaries {
		if s.Behind > paceTolerance {
			warnings = append(warnings, fmt.Sprintf("with %d workers, the paced workers fell %.0f%% behind their pace: lower --max-nps, or stop other programs", s.Workers, 100*s.Behind))
		}
		if s.MembersChanged {
			warnings = append(warnings, fmt.Sprintf("with %d workers, the cluster's membership changed during a run, or a game took workers", s.Workers))
		}
	}
	if slices.ContainsFunc(summaries, func(s Summary) bool { return s.OthersSearched }) {
		warnings = append(warnings, "something else used the cluster during the benchmark: see brethren searches")
	}
	return warnings
}

// WriteTable writes the summaries for people, a column for each cluster size.
func WriteTable(w io.Writer, summaries []Summary) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	line := func(name, format string, figures func(Summary) []any) {
		fmt.Fprint(table, name)
		for _, s := range summaries {
			fmt.Fprintf(table, "\t"+format, figures(s)...)
		}
		fmt.Fprintln(table)
	}
	title := "Workers"
	if summaries[0].Emulated {
		title += " (emulated)"
	}
	line(title, "%d", func(s Summary) []any { return []any{s.Workers} })
	solved := summaries[0].Attempts > 0
	if solved {
		line("Time to solution, speed-up", "%v", func(s Summary) []any { return []any{s.SolveSpeedUp} })
		line("  unsolved", "%d of %d", func(s Summary) []any { return []any{s.Unsolved, s.Attempts} })
	}
	line("Time to depth, speed-up", "%v", func(s Summary) []any { return []any{s.SpeedUp} })
	line("Nodes per second, gain", "%v", func(s Summary) []any { return []any{s.Speed} })
	line("  millions; efficiency", "%.2f; %.0f%%", func(s Summary) []any { return []any{s.NPS / 1e6, 100 * s.Efficiency} })
	line("Million nodes; overhead", "%.2f; %+.0f%%", func(s Summary) []any { return []any{s.Nodes / 1e6, 100 * s.Overhead} })
	line("Busy", "%.0f%%", func(s Summary) []any { return []any{100 * s.Busy} })
	line("Branching, effective; mean", "%.2f; %.2f", func(s Summary) []any { return []any{s.EBF, s.MeanBranching} })
	line("Jobs per million nodes", "%.0f", func(s Summary) []any { return []any{s.Jobs} })
	line("Messages per million nodes", "%.0f", func(s Summary) []any { return []any{s.Messages} })
	line("MB per million nodes", "%.2f", func(s Summary) []any { return []any{s.Bytes / 1e6} })
	line("MB a second into a worker", "%.2f", func(s Summary) []any { return []any{s.BytesIn / 1e6} })
	if summaries[0].Compared > 0 {
		line("Agrees with a deeper search", "%d of %d", func(s Summary) []any { return []any{s.Agreed, s.Compared} })
	}
	if summaries[0].FromShards.Mean > 0 {
		line("From the shards, speed-up", "%v", func(s Summary) []any { return []any{s.FromShards} })
	}
	if peer := summaries[0].Peer; peer != "" {
		line(api.Printable(peer)+", speed-up", "%v", func(s Summary) []any { return []any{s.PeerSpeedUp} })
		line("  nodes per second, gain", "%v", func(s Summary) []any { return []any{s.PeerSpeed} })
		if solved {
			line("  time to solution, speed-up", "%v", func(s Summary) []any { return []any{s.PeerSolveSpeedUp} })
		}
	}
	for _, s := range summaries {
		if len(s.Names) > 0 {
			fmt.Fprintf(table, "Size %d: %s\n", s.Workers, api.Printable(strings.Join(s.Names, ", ")))
		}
	}
	return table.Flush()
}
