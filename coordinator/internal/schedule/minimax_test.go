package schedule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"brethren/internal/game"
	"brethren/internal/testkit/toy"
)

// splitFinely makes even the toy's small trees worth splitting.
func splitFinely(w *world, trip float64) { w.scale = trip / minTrip }

// checkLines holds a result to plain minimax: the best scores in order, each
// with a line that leads to it.
func checkLines(t *testing.T, request Request, result Report) {
	t.Helper()
	root, depth := toy.Root(&request.Setup), result.Depth
	var want []game.Score
	for _, move := range request.Moves {
		want = append(want, -root.Play(move).Minimax(depth-1, 1))
	}
	slices.Sort(want)
	slices.Reverse(want)
	want = want[:min(max(request.MultiPV, 1), len(want))]
	if result.Err != nil || len(result.Lines) != len(want) {
		t.Fatalf("got %d lines and error %v, want %d lines", len(result.Lines), result.Err, len(want))
	}
	seen := map[game.Move]bool{}
	for i, line := range result.Lines {
		end, sign := root, game.Score(1)
		for _, move := range line.PV {
			if !slices.Contains(end.Moves(), move) {
				t.Fatalf("line %v is not legal", line.PV)
			}
			end, sign = end.Play(move), -sign
		}
		if leaf := sign * end.Minimax(0, len(line.PV)); line.Score != want[i] || leaf != want[i] || line.Bound != game.Exact || seen[line.PV[0]] {
			t.Fatalf("depth %d, line %d: %+v ends in %d; minimax gives %d", depth, i, line, leaf, want[i])
		}
		seen[line.PV[0]] = true
	}
}

func TestSplitSearchEqualsMinimax(t *testing.T) {
	cases := uint64(200)
	if testing.Short() {
		cases = 40
	}
	var split, reissued uint64
	for seed := range cases {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			w := newWorld(t, seed, network{
				delay: time.Duration(random.Int64N(int64(5 * time.Millisecond))),
				loss:  0.3 * float64(random.IntN(2)), repeat: 0.3 * float64(random.IntN(2)),
			})
			splitFinely(w, 0.05+random.Float64())
			addWorkers := func() *modelWorker {
				return w.addWorkers(1, time.Duration(20+random.IntN(400))*time.Microsecond, "toy")[0]
			}
			for range 1 + random.IntN(crowdWorkers+4) {
				worker := addWorkers()
				if random.IntN(4) == 0 {
					w.after(2*speedSample+time.Duration(random.IntN(100))*time.Millisecond, func() { worker.dead = true })
					w.after(time.Duration(random.IntN(1500))*time.Millisecond, func() { addWorkers() })
				}
			}
			w.pass(2 * speedSample)
			request := toyRequest(fmt.Sprint("tree", seed), game.Limits{Depth: game.Depth(4 + random.IntN(4))}, Interactive)
			request.MultiPV = 1 + random.IntN(5)*random.IntN(2)
			request.Method = Method{Scheme: Scheme(random.IntN(3) * random.IntN(2)), NoHelp: random.IntN(4) == 0}
			request.Trace = true
			result := w.result(w.submit(request))
			if result.Depth != request.Limits.Depth {
				t.Fatalf("ended at depth %d of %d", result.Depth, request.Limits.Depth)
			}
			checkLines(t, request, result)
			if slices.ContainsFunc(result.Trace, func(s Span) bool { return s.Task.Kind == "scout" && len(s.Task.Path) > 0 }) {
				split++
			}
			reissued += w.totals.JobsReissued
		})
	}
	if split < cases/4 || reissued == 0 {
		t.Errorf("of %d trees only %d were split below the root, and %d jobs re-issued", cases, split, reissued)
	}
}
