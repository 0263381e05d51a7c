package schedule

import (
	"slices"
	"time"

	"brethren/internal/game"
	"brethren/internal/parallel/split"
	"brethren/wire"
)

// Not every worker need have tablebases. Before a search of a root with few pieces starts, each worker
// whose tables are large enough is asked to rank the root's moves. It answers beside its jobs, so a busy
// worker delays nothing. The ranking then limits the moves that all workers search, and bounds the scores.

// rankingState is a search's side of that exchange.
type rankingState struct {
	rankAsked     map[*member]time.Duration // when last; split.Forever once it has answered
	rankDeadline  time.Duration             // after which the search starts without the missing answers
	awaitsRanking bool
}

// requestRankings asks the workers that have not answered, and asks again if a message seems lost.
func (s *Scheduler) requestRankings() {
	for _, q := range s.searches {
		q.awaitsRanking = false
	}
	for _, m := range s.members {
		if !s.ready(m) || m.TablebasePieces == 0 {
			continue
		}
		pending := 0
		for _, q := range s.searches {
			if q.Pieces == 0 || q.Pieces > m.TablebasePieces || q.phase == closing || q.rankAsked[m] == split.Forever {
				continue
			}
			pending++
			if pending <= maxRankRequests {
				q.requestRanking(m)
			}
			if len(q.participants) == 0 && (q.rankDeadline == 0 || s.now < q.rankDeadline) {
				q.awaitsRanking = true
			}
		}
	}
}

func (q *search) requestRanking(m *member) {
	s := q.scheduler
	if q.rankAsked == nil {
		q.rankAsked, q.rankDeadline = map[*member]time.Duration{}, s.now+rankTimeout
		if q.clockRuns() {
			q.rankDeadline = s.now + min(q.budget.Deadline()/4, gameRankTimeout) + 1
		}
	}
	if at, asked := q.rankAsked[m]; !asked || s.now-at > rankResendTime+2*m.roundTrip {
		q.rankAsked[m] = s.now
		request := &wire.RankRequest{Search: q.id, Setup: q.Setup, Moves: q.Moves, MultiPV: q.MultiPV}
		s.out.RankRequests = append(s.out.RankRequests, Addressed[string, *wire.RankRequest]{m.Worker, request})
	}
}

// takeRanking handles a worker's answer. One that comes late, or from a new worker, restarts the iteration.
func (q *search) takeRanking(m *member, ranking split.Ranking) {
	if at, asked := q.rankAsked[m]; !asked || at == split.Forever || q.phase == closing {
		return
	}
	q.rankAsked[m] = split.Forever
	if len(ranking) == 0 || ranking.Check(q.Moves) != nil {
		return
	}
	q.result.TablebaseWorkers = append(q.result.TablebaseWorkers, m.Worker)
	if ranking.Outranks(q.Ranking) {
		q.useRanking(ranking)
	}
}

func (q *search) useRanking(ranking split.Ranking) {
	q.Ranking, q.task.Moves = ranking, ranking.Moves()
	q.cancelJobs()
	q.failure, q.phase, q.limitChecked = nil, searching, false
	unwanted := func(move game.Move) bool { return !slices.Contains(q.task.Moves, move) }
	q.progress.Order = slices.DeleteFunc(slices.Clone(q.progress.Order), unwanted)
	if slices.ContainsFunc(q.progress.Lines, func(line game.Line) bool { return unwanted(line.PV[0]) }) {
		q.progress = game.Progress{}
		if !q.alone() {
			q.warn("the tablebases prefer other moves to the lines so far: the search starts from depth 1")
		}
	}
}
