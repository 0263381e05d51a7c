package soak

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"time"
)

// minSamples is how many samples of a process are needed to detect growth.
const minSamples = 20

// measures are the sampled quantities, each with the absolute and relative growth that counts as noise.
var measures = [...]struct {
	name         string
	slack, share float64
}{{"goroutines", 4, 0}, {"live heap, MB", 2, 0.25}, {"resident, MB", 8, 0.25}, {"open files", 4, 0}}

type sample struct {
	pid    int
	values [len(measures)]float64 // zero where it is not known
}

// Summary is what a soak showed.
type Summary struct {
	Duration                 time.Duration
	Games, Moves, LocalMoves int
	IllegalMoves, TimeLosses int
	LeastClock               time.Duration // after any move
	Faults                   map[string]int
	SlowestRecovery          time.Duration
	Growth                   []Growth
	Failures                 []string

	samples map[string][]sample // of each process's latest life
}

// Growth compares the medians of the second and last quarters of a process's
// life. The first quarter is left out, as tables fill then.
type Growth struct {
	Process, Measure string
	Early, Late      float64
}

func (r *Summary) add(process string, next sample) {
	if life := r.samples[process]; len(life) > 0 && life[0].pid != next.pid {
		r.samples[process] = nil
	}
	r.samples[process] = append(r.samples[process], next)
}

func (r *Summary) conclude(duration time.Duration) {
	r.Duration = duration
	for _, process := range slices.Sorted(maps.Keys(r.samples)) {
		life := r.samples[process]
		if len(life) < minSamples {
			continue
		}
		quarter := len(life) / 4
		for i, m := range measures {
			g := Growth{process, m.name, median(life[quarter:2*quarter], i), median(life[len(life)-quarter:], i)}
			if g.Late > 0 {
				r.Growth = append(r.Growth, g)
			}
			if g.Late > g.Early*(1+m.share)+m.slack {
				r.Failures = append(r.Failures, fmt.Sprintf("the %s grew (%s): from %.1f to %.1f", process, m.name, g.Early, g.Late))
			}
		}
	}
}

func median(samples []sample, measure int) float64 {
	values := make([]float64, len(samples))
	for i, s := range samples {
		values[i] = s.values[measure]
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// Print writes the report for people.
func (r *Summary) Print(out io.Writer) {
	total := 0
	for _, name := range slices.Sorted(maps.Keys(r.Faults)) {
		total += r.Faults[name]
		fmt.Fprintf(out, "%4d  %s\n", r.Faults[name], name)
	}
	fmt.Fprintf(out, "%d faults in %v; the cluster recovered at most %v after one ended\n",
		total, r.Duration.Round(time.Second), r.SlowestRecovery.Round(100*time.Millisecond))
	fmt.Fprintf(out, "%d games, %d moves, %d of them found locally; the least time left was %v\n",
		r.Games, r.Moves, r.LocalMoves, r.LeastClock.Round(time.Millisecond))
	fmt.Fprintf(out, "%d illegal moves, %d losses on time\n", r.IllegalMoves, r.TimeLosses)
	for _, g := range r.Growth {
		fmt.Fprintf(out, "%-12s %-14s %6.1f early, %6.1f late\n", g.Process, g.Measure, g.Early, g.Late)
	}
	if len(r.Growth) == 0 {
		fmt.Fprintln(out, "too short to judge growth")
	}
	for _, failure := range r.Failures {
		fmt.Fprintln(out, "FAILED:", failure)
	}
}
