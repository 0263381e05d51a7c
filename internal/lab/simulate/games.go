package simulate

import (
	"math/rand/v2"
	"time"

	"brethren/coordinator"
	"brethren/internal/chess"
	"brethren/internal/game"
)

// A game is adjudicated once both sides have agreed on the score for this many plies.
const (
	winScore, winPlies   = 300, 4
	drawScore, drawPlies = 12, 8
	drawAfter, mostPlies = 30, 300
)

// Games returns the tasks of a match, a pair of games for each opening. The
// cluster has the time that one thread takes for the nodes, and one worker has odds times that.
func Games(book []chess.Position, seed uint64, pairs, workers int, nodes uint64, odds float64) []Task {
	order, tasks := rand.New(rand.NewPCG(seed, 0)).Perm(len(book)), make([]Task, pairs)
	for i := range tasks {
		moveTime := time.Duration(nodes) * NodeTime
		tasks[i] = Task{Index: i, Workers: workers, FEN: book[order[i%len(book)]].FEN(), Time: moveTime, OpponentTime: time.Duration(float64(moveTime) * odds)}
	}
	return tasks
}

func (b *bubble) playPair(task *Task, outcome *Outcome) error {
	for first := range 2 {
		halfPoints, err := b.play(task, first)
		if err != nil {
			return err
		}
		outcome.HalfPoints += halfPoints
		outcome.Load.Add(b.clusters[task.Workers].load)
	}
	return nil
}

// play returns the cluster's half points. Player 0 is the cluster, and 1 its opponent.
func (b *bubble) play(task *Task, first int) (halfPoints int, err error) {
	var players [2]*cluster
	for i, size := range []int{task.Workers, 0} {
		players[i], err = b.cleared(size)
		if err != nil {
			return 0, err
		}
	}
	setup, times := game.Setup{FEN: task.FEN}, [2]time.Duration{task.Time, task.OpponentTime}
	g, err := chess.Replay(&setup)
	if err != nil {
		return 0, err
	}
	var winning [2]int // the plies in a row on which each player was
	for ply, level := 0, 0; ; ply++ {
		mover := (first + ply) % 2
		switch ending := g.Ending(); {
		case ending == chess.Checkmate:
			return 2 * mover, nil
		case ending != chess.Ongoing || ply == mostPlies || level >= drawPlies && ply >= drawAfter:
			return 1, nil
		case winning[0] == winPlies:
			return 2, nil
		case winning[1] == winPlies:
			return 0, nil
		}
		result, err := players[mover].search(coordinator.Request{Setup: setup, Limits: game.Limits{Time: times[mover]}}, &g.Position, toTheEnd)
		if err != nil {
			return 0, err
		}
		line := result.Lines[0]
		winning[mover], winning[1-mover] = streak(winning[mover], line.Score > winScore), streak(winning[1-mover], line.Score < -winScore)
		level = streak(level, max(line.Score, -line.Score) <= drawScore)
		setup.Moves = append(setup.Moves, line.PV[0])
		g.Play(chess.Move(line.PV[0]))
	}
}

func streak(length int, goesOn bool) int {
	if goesOn {
		return length + 1
	}
	return 0
}
