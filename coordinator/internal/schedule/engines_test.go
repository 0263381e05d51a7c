package schedule

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/testkit/toy"
	"brethren/wire"
)

const otherName = "Other 1.0"

// addEngines adds workers that were started with another engine.
func (w *world) addEngines(count int, name string, perNode time.Duration) []*modelWorker {
	added := w.addWorkers(count, perNode, "toy", func(m *modelWorker) { m.report.Engine, m.report.Program = name, "other-chess" })
	w.pass(2 * speedSample)
	return added
}

// delegate plays another engine. Unlike a Deepening, which reduces after a fail high, it is exact at any depth.
func (m *modelWorker) delegate(j *wire.Job, depth game.Depth) {
	if m.engineHangs {
		return
	}
	thread, searcher, progress := m.performer.Thread, m.performer.Searcher, game.Progress{Depth: depth}
	thread.Begin(nil)
	err := searcher.SetRoot(m.setups[j.Search])
	for _, move := range j.Whole.Moves {
		value, _ := searcher.Search(job.Node{Path: []game.Move{move}, Depth: depth - 1, Alpha: -game.Infinite, Beta: game.Infinite})
		progress.Lines = append(progress.Lines, game.Line{Score: -value.Score, Bound: game.Exact, PV: append([]game.Move{move}, value.PV...)})
	}
	slices.SortStableFunc(progress.Lines, func(a, b game.Line) int { return cmp.Compare(b.Score, a.Score) })
	progress.Lines = progress.Lines[:max(j.Whole.MultiPV, 1)]
	result := wire.Result{Job: j.ID, Progress: &progress, Interim: depth != j.Whole.Limits.Depth}
	if err != nil || depth == m.engineFailsAt {
		result = wire.Result{Job: j.ID, Error: "the engine crashed"}
	}
	m.world.after(time.Duration(thread.Nodes)*m.perNode, func() {
		if m.running != j || m.dead {
			return
		}
		m.results[j.ID] = result
		m.sendReport()
		if result.Interim {
			m.delegate(j, depth+1)
		} else {
			m.work()
		}
	})
}

func (w *world) warnings(id uint64) (text string) {
	for _, report := range w.reports[id] {
		if report.Kind == Warning {
			text += report.Message + "\n"
		}
	}
	return text
}

// Each line has its move's minimax value, and no move that is left out is better by more than the margin.
func TestDividedRootEqualsMinimax(t *testing.T) {
	const depth, margin = 9, 15
	cases, divided := uint64(40), uint64(0)
	if testing.Short() {
		cases = 15
	}
	for seed := range cases {
		random := rand.New(rand.NewPCG(seed, 2))
		w := newWorld(t, seed, network{delay: 2 * ms, loss: 0.2 * float64(random.IntN(2)), repeat: 0.2})
		for range 2 + random.IntN(5) {
			m := w.addEngines(1, otherName, time.Duration(2+random.IntN(10))*time.Microsecond)[0]
			if len(w.workers) > 2 && random.IntN(3) == 0 {
				w.after(time.Duration(random.IntN(2500))*ms, func() { m.dead = true })
			}
		}
		request := toyRequest(fmt.Sprint("tree", seed), game.Limits{Depth: depth}, Interactive)
		request.MultiPV, request.Trace = min(1+random.IntN(4), len(request.Moves)), true
		result := w.result(w.submit(request))
		if result.Depth != depth || len(result.Lines) != request.MultiPV || result.Engine != otherName || result.Err != nil {
			t.Fatalf("seed %d: %+v", seed, result)
		}
		root, worst := toy.Root(&request.Setup), result.Lines[len(result.Lines)-1].Score
		for _, move := range request.Moves {
			value := -root.Play(move).Minimax(depth-1, 1)
			i := slices.IndexFunc(result.Lines, func(line game.Line) bool { return line.PV[0] == move })
			if i >= 0 && result.Lines[i].Score != value || i < 0 && value > worst+margin {
				t.Fatalf("seed %d: move %d is worth %d, and the lines are %+v", seed, move, value, result.Lines)
			}
		}
		if slices.ContainsFunc(result.Trace, func(s Span) bool { return s.Task.Kind == "part" }) {
			divided++
		}
	}
	if divided < cases/2 {
		t.Errorf("only %d of %d roots were divided", divided, cases)
	}
}

func TestOneLineTakesOneEngine(t *testing.T) {
	w, _ := withWorkers(t, 0)
	w.addEngines(2, otherName, ms/10)
	first, second := w.submit(toyRequest("wide", infinite, Interactive)), w.submit(toyRequest("wide", infinite, Background))
	w.until("both to get deep", func() bool { return min(w.last(first).Depth, w.last(second).Depth) >= 6 })
	if w.workerCount(first) != 1 || w.workerCount(second) != 1 {
		t.Errorf("they have %d and %d workers", w.workerCount(first), w.workerCount(second))
	}
}

func TestTheRequestChoosesTheEngine(t *testing.T) {
	w, _ := withWorkers(t, 1)
	w.addEngines(1, otherName, ms)
	for name, want := range map[string]string{"": otherName, "brethren": OwnEngine, "OTHER": otherName, "other 1.0": otherName, "other-chess": otherName} {
		request := toyRequest("wide", game.Limits{Depth: 5}, Interactive)
		request.Engine = name
		result := w.result(w.submit(request))
		if result.Engine != want || len(result.Workers) != map[string]int{OwnEngine: 2, otherName: 1}[want] {
			t.Errorf("%q was searched by %s, on %+v", name, result.Engine, result.Workers)
		}
	}
	w.addWorkers(1, ms, "toy")
	w.pass(rejoinTime)
	if name, _ := w.Engine(""); name != OwnEngine {
		t.Errorf("with most threads on %s, the default is %s", OwnEngine, name)
	}
	request := toyRequest("wide", infinite, Interactive)
	request.Engine = "/usr/games/other"
	if err := w.result(w.submit(request)).Err; err == nil || !strings.Contains(err.Error(), "Brethren, Other 1.0") {
		t.Errorf("an unknown engine gives %v", err)
	}
}

func TestLinesOfTwoEnginesNeverMix(t *testing.T) {
	w, _ := withWorkers(t, 1)
	request := toyRequest("wide", game.Limits{Depth: 6}, Interactive)
	own := w.result(w.submit(request))
	other := w.addEngines(1, otherName, ms)[0]
	request.Resume, request.Limits = &own.Progress, infinite
	id := w.submit(request)
	w.until("an iteration", func() bool { return w.last(id).Kind == Iteration })
	if first := w.last(id); first.Depth != 1 || first.Engine != otherName || !strings.Contains(w.warnings(id), "starts from depth 1") {
		t.Fatalf("%+v after %q", first, w.warnings(id))
	}
	other.dead = true
	w.pass(2 * lease)
	if last := w.last(id); last.Kind != Waiting || last.Engine != otherName || !strings.Contains(last.Message, "no worker has the engine") {
		t.Errorf("with only the other engine's worker gone: %+v", last)
	}
}

func TestAnEngineThatFailsCostsNoResult(t *testing.T) {
	for name, want := range map[string]string{"": OwnEngine, "other": otherName} {
		w, _ := withWorkers(t, 0)
		w.addEngines(1, otherName, ms)[0].engineFailsAt = 4
		request := toyRequest("wide", game.Limits{Depth: 6}, Interactive)
		request.Engine = name
		id := w.submit(request)
		result := w.result(id)
		checkLines(t, request, result)
		if result.Engine != want || (result.Depth == 6) != (name == "") || !strings.Contains(w.warnings(id), "crashed") {
			t.Errorf("%q: depth %d by %s, after %q", name, result.Depth, result.Engine, w.warnings(id))
		}
	}
}

func TestAGameDoesNotWaitForAnEngineThatHangs(t *testing.T) {
	w, _ := withWorkers(t, 0)
	w.addEngines(1, otherName, ms)[0].engineHangs = true
	result := w.result(w.submit(toyRequest("wide", game.Limits{Time: time.Second}, Game)))
	if result.Engine != OwnEngine || result.Depth == 0 || result.Elapsed > time.Second {
		t.Errorf("%+v", result)
	}
}

func TestAnEngineThatIgnoresSearchMovesIsNotDivided(t *testing.T) {
	w, _ := withWorkers(t, 0)
	w.addEngines(2, otherName, ms)[1].report.IgnoresSearchMoves = true
	w.pass(100 * ms)
	request := toyRequest("wide", infinite, Interactive)
	request.MultiPV = 2
	id := w.submit(request)
	if w.workerCount(id) != 1 || !strings.Contains(w.warnings(id), "ignores searchmoves") {
		t.Errorf("%d workers, after %q", w.workerCount(id), w.warnings(id))
	}
}
