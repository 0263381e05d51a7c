package swindle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"brethren/internal/game"
)

// Study sends a question about the root to a worker, and returns the answer. It is called concurrently.
type Study func(ctx context.Context, question []byte) ([]byte, game.Counts, error)

// Task is a root after its ordinary search, which ran with SearchLimits.
type Task struct {
	Setup    game.Setup
	Moves    []game.Move // the root moves
	Mode     Mode
	Mistakes Mistakes
	Limits   game.Limits // the user's own, for both searches together

	Searched game.Progress // what the ordinary search found
	Nodes    uint64        // of the ordinary search
	Elapsed  time.Duration
}

// Choice is the result of a study.
type Choice struct {
	Lines   []Line // the move to play first
	Horizon int    // the plies within which the mistake may come; zero if no round ended
	Winning bool   // the root is won, so the lines are the ordinary search's
	game.Counts
}

// Line is a root move with its values.
type Line struct {
	game.Line
	E0, E1 game.Score
	Trap   *Trap // if a mistake improves the outcome
}

// Choose studies the root moves in rounds, each with a farther horizon, and reports each round that it
// finishes. When ctx or the limits end it, it returns the last round's choice. Even with an error, the
// choice holds at least the ordinary search's lines.
func Choose(ctx context.Context, study Study, task Task, report func(Choice)) (Choice, error) {
	c := chooser{Task: task, study: study, answers: map[game.Move]answer{}}
	c.choice.Winning = len(task.Searched.Lines) > 0 && c.isWon(task.Searched.Lines[0])
	c.choice.Lines = c.rank()
	if left, limited := task.timeLeft(); limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, left)
		defer cancel()
	}
	deepest := game.MaxDepth
	if task.Limits.Depth > 0 {
		deepest = min(deepest, task.Limits.Depth)
	}
	moves := c.toStudy()
	h, more := horizon{depth: min(firstDepth, deepest), turns: 1}, len(moves) > 0
	for more {
		answers, err := c.round(ctx, moves, h)
		if ctx.Err() != nil || errors.Is(err, errOutOfNodes) {
			break
		} else if err != nil {
			return c.choice, err
		}
		allKnown := c.accept(answers)
		c.choice.Lines, c.choice.Horizon = c.rank(), 2*h.turns
		if report != nil {
			report(c.choice)
		}
		h, more = h.next(deepest, allKnown)
		more = more && (task.Limits.Clock == nil || len(moves) > 1)
	}
	return c.choice, nil
}

var errOutOfNodes = errors.New("the node limit is reached")

type chooser struct {
	Task
	study   Study
	answers map[game.Move]answer
	choice  Choice
}

// toStudy lists the moves to study. In a won position, those are only the reported lines that do not win.
func (c *chooser) toStudy() (moves []game.Move) {
	if !c.choice.Winning {
		return c.Moves
	}
	for _, line := range c.Searched.Lines {
		if !c.isWon(line) {
			moves = append(moves, line.PV[0])
		}
	}
	return moves
}

// round gets an answer for every move. Under a node limit the moves share the remaining nodes evenly.
// Those that run out are asked again, with the nodes that the others left over.
func (c *chooser) round(ctx context.Context, moves []game.Move, h horizon) (map[game.Move]answer, error) {
	answers := map[game.Move]answer{}
	q := question{Depth: h.depth, Turns: h.turns, Mistakes: c.Mistakes, Model: c.Mode == Model}
	for len(moves) > 0 && ctx.Err() == nil {
		if left, limited := c.nodesLeft(c.choice.Winning); limited {
			share := (left - min(left, c.choice.Nodes)) / uint64(len(moves))
			if share <= q.Nodes {
				return nil, errOutOfNodes
			}
			q.Nodes = share
		}
		if err := c.ask(ctx, q, moves, answers); err != nil {
			return nil, err
		}
		moves = slices.DeleteFunc(slices.Clone(moves), func(move game.Move) bool { return !answers[move].Unfinished })
	}
	return answers, nil
}

// ask asks a question about each of the moves, concurrently.
func (c *chooser) ask(ctx context.Context, q question, moves []game.Move, answers map[game.Move]answer) (failure error) {
	var mutex sync.Mutex
	var group sync.WaitGroup
	for _, move := range moves {
		q.Move = move
		encoded, _ := json.Marshal(q) // plain numbers cannot fail
		group.Go(func() {
			var a answer
			reply, counts, err := c.study(ctx, encoded)
			if err == nil {
				err = json.Unmarshal(reply, &a)
			}
			mutex.Lock()
			defer mutex.Unlock()
			c.choice.Add(counts)
			answers[move] = a
			if err != nil {
				failure = fmt.Errorf("studying a swindle: %w", err)
			}
		})
	}
	group.Wait()
	return failure
}

// accept records a round's answers. An earlier answer from tablebases is kept, if the move went to a
// worker without them this time.
func (c *chooser) accept(answers map[game.Move]answer) (allKnown bool) {
	allKnown = true
	for move, a := range answers {
		if a.Known || !c.answers[move].Known {
			c.answers[move] = a
		}
		allKnown = allKnown && a.AllKnown
	}
	return allKnown
}
