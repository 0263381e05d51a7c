package simulate

import (
	"math/rand/v2"

	"brethren/coordinator"
	"brethren/internal/chess"
	"brethren/internal/game"
)

// Deepen returns the tasks that search some of a book's positions to a depth, on each size.
func Deepen(book []chess.Position, seed uint64, positions int, sizes []int, depth game.Depth, multiPV int) (tasks []Task) {
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(book))[:min(positions, len(book))] {
		for _, workers := range sizes {
			tasks = append(tasks, Task{Index: i, Workers: workers, FEN: book[i].FEN(), Depth: depth, MultiPV: multiPV})
		}
	}
	return tasks
}

func (b *bubble) deepen(task *Task, outcome *Outcome) error {
	c, err := b.cleared(task.Workers)
	if err != nil {
		return err
	}
	request := coordinator.Request{Setup: game.Setup{FEN: task.FEN}, MultiPV: task.MultiPV, Limits: game.Limits{Depth: task.Depth}}
	g, err := chess.Replay(&request.Setup)
	if err != nil {
		return err
	}
	result, err := c.search(request, &g.Position, toTheEnd)
	outcome.Solved, outcome.Load = result.Elapsed, c.load
	return err
}
