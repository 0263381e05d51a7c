package schedule

import (
	"slices"
	"testing"
	"time"

	"brethren/internal/game"
	"brethren/internal/parallel/split"
)

const tableWin = game.TableWin - 9

// wonOnlyByTheWorstMove returns a request, a result without tablebases, and tablebases that contradict it.
func wonOnlyByTheWorstMove(w *world) (Request, Report, split.Ranking) {
	request := toyRequest("wide", game.Limits{Depth: 5}, Interactive)
	request.MultiPV = len(request.Moves)
	plain := w.result(w.submit(request))
	plain.Lines, request.MultiPV, request.Pieces = plain.Lines[:1], 1, 5
	return request, plain, split.Ranking{{Moves: plain.Order[len(plain.Order)-1:], Floor: tableWin, Ceiling: game.Infinite}}
}

func (w *world) addTablebases(ranking split.Ranking) *modelWorker {
	return w.addWorkers(1, ms, "toy", func(m *modelWorker) { m.report.TablebasePieces, m.ranking = 5, ranking })[0]
}

func TestOneWorkersTablebasesDecideTheRoot(t *testing.T) {
	w := newWorld(t, 3, network{delay: ms, loss: 0.3})
	w.addWorkers(2, ms, "toy")
	request, plain, ranking := wonOnlyByTheWorstMove(w)
	w.addTablebases(nil) // its files lack this ending
	holder := w.addTablebases(ranking)
	w.pass(time.Second)
	busy := toyRequest("wide", infinite, Game)
	busy.Workers = []string{holder.report.Worker}
	w.submit(busy)
	for name, change := range map[string]func(*Request){
		"divided": func(*Request) {},
		"whole":   func(r *Request) { r.Whole = true },
		"resumed": func(r *Request) { r.Resume = &plain.Progress },
	} {
		request := request
		change(&request)
		id := w.submit(request)
		if result := w.result(id); result.Depth != 5 || !slices.Equal(result.TablebaseWorkers, busy.Workers) {
			t.Errorf("%s: %+v", name, result)
		}
		for _, report := range w.reports[id] {
			if len(report.Lines) > 0 && (report.Lines[0].PV[0] != ranking[0].Moves[0] || report.Lines[0].Score != tableWin) {
				t.Errorf("%s: %+v", name, report)
			}
		}
	}
}

func TestTablebasesThatJoinLaterCorrectTheSearch(t *testing.T) {
	w, _ := withWorkers(t, 1)
	request, _, ranking := wonOnlyByTheWorstMove(w)
	request.Limits.Infinite = true
	id := w.submit(request)
	w.pass(time.Minute)
	w.addTablebases(ranking)
	w.pass(time.Minute)
	w.Stop(id)
	if result := w.result(id); result.Depth != 5 || result.Lines[0].PV[0] != ranking[0].Moves[0] {
		t.Errorf("%+v", result)
	}
}

func TestAGameDoesNotWaitLongForTablebases(t *testing.T) {
	w, _ := withWorkers(t, 1)
	request, _, ranking := wonOnlyByTheWorstMove(w)
	holder := w.addTablebases(ranking)
	w.pass(time.Second)
	holder.dead = true
	request.Priority, request.Limits = Game, game.Limits{Time: 200 * ms}
	if result := w.result(w.submit(request)); result.Depth == 0 || result.Elapsed > request.Limits.Time {
		t.Errorf("%+v", result)
	}
}
