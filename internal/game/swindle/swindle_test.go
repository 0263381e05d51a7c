package swindle

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"brethren/internal/game"
)

// toy is a game tree. Scores are for the side to move at the root.
type toy struct {
	value, shallow game.Score
	children       []*toy
}

const won, lost = game.Score(900), game.Score(-900)

func leaf(value game.Score) *toy { return &toy{value: value} }

// theirs is a position with the opponent to move.
func theirs(children ...*toy) *toy {
	t := &toy{value: game.Infinite, children: children}
	for _, child := range children {
		t.value = min(t.value, child.value)
	}
	return t
}

func ours(children ...*toy) *toy {
	t := &toy{value: -game.Infinite, children: children}
	for _, child := range children {
		t.value = max(t.value, child.value)
	}
	return t
}

func randomToy(rng *rand.Rand, ply int) *toy {
	t := leaf([]game.Score{lost, lost, -40, 0, 70, won}[rng.IntN(6)])
	if ply == 0 || ply < 7 && rng.IntN(8) > 0 {
		children := make([]*toy, 1+rng.IntN(3))
		for i := range children {
			children[i] = randomToy(rng, ply+1)
		}
		t = []func(...*toy) *toy{ours, theirs}[ply%2](children...)
	}
	t.shallow = game.Score(rng.IntN(80))
	return t
}

// walker is a Tree on a toy. Move n leads to child n-1.
type walker struct {
	path         []*toy
	nodes, limit uint64
	inTablebases bool
}

func (w *walker) at() *toy                 { return w.path[len(w.path)-1] }
func (w *walker) Undo()                    { w.path = w.path[:len(w.path)-1] }
func (w *walker) ShallowScore() game.Score { return w.at().shallow }
func (w *walker) Limit(nodes uint64)       { w.limit = nodes }
func (w *walker) Stopped() bool            { return w.limit > 0 && w.nodes >= w.limit }

func (w *walker) Material(game.Move) (taken, kept game.Score) { return 0, 0 }

func (w *walker) Play(move game.Move) {
	w.nodes++
	w.path = append(w.path, w.at().children[move-1])
}

func (w *walker) Moves() (moves []game.Move) {
	for i := range w.at().children {
		moves = append(moves, game.Move(i+1))
	}
	return moves
}

func (w *walker) Judge(game.Depth, game.Score) Verdict {
	return Verdict{Score: w.at().value * game.Score(len(w.path)%2*2-1), Known: true, InTablebases: w.inTablebases}
}

// bruteE1 follows the definition, with the opponent to move.
func bruteE1(t *toy, turns int, mistakes Mistakes) outcome {
	e0 := outcomeOf(t.value)
	if turns == 0 || len(t.children) == 0 {
		return e0
	}
	byShallow := slices.Clone(t.children)
	slices.SortStableFunc(byShallow, func(a, b *toy) int { return int(a.shallow - b.shallow) })
	e1, afterRight := e0, []outcome{}
	for _, reply := range byShallow {
		plausible := mistakes == Any || reply.shallow <= byShallow[0].shallow+plausibleMargin
		if right := outcomeOf(reply.value) == e0; !right && plausible {
			e1 = max(e1, outcomeOf(reply.value))
		} else if right && (plausible || len(afterRight) == 0) {
			best := e0
			for _, move := range reply.children {
				best = max(best, bruteE1(move, turns-1, mistakes))
			}
			afterRight = append(afterRight, best)
		}
	}
	return max(e1, slices.Min(afterRight))
}

func TestValuesEqualBruteForce(t *testing.T) {
	rng, deepTraps := rand.New(rand.NewPCG(1, 1)), 0
	for i := range 3000 {
		root := randomToy(rng, 0)
		q := question{Move: 1, Depth: 8, Turns: 1 + i%3, Mistakes: Mistakes(rng.IntN(2)), Model: rng.IntN(2) == 0}
		encoded, _ := json.Marshal(q)
		encoded, err := Answer(&walker{path: []*toy{root}}, encoded)
		var a answer
		err = errors.Join(err, json.Unmarshal(encoded, &a))
		if err != nil {
			t.Fatal(err)
		}
		after := root.children[0]
		if e1 := bruteE1(after, q.Turns, q.Mistakes); a.E0 != after.value || outcomeOf(a.E1) != e1 || a.E1 < a.E0 {
			t.Fatalf("tree %d: %+v, want E0 %d and the outcome %d", i, a, after.value, e1)
		}
		if a.Trap == nil {
			continue
		}
		end := root
		for _, move := range append(a.Trap.Lead, a.Trap.Reply) {
			end = end.children[move-1]
		}
		if end.value != a.E1 {
			t.Fatalf("tree %d: the trap ends at %d, not E1 %d", i, end.value, a.E1)
		}
		deepTraps += min(1, len(a.Trap.Lead)-1)
	}
	if deepTraps < 50 {
		t.Errorf("only %d traps lay beyond the first reply", deepTraps)
	}
}

// taskOn has the first move as the ordinary search's best.
func taskOn(root *toy, mode Mode) (Study, Task) {
	study := func(_ context.Context, question []byte) ([]byte, game.Counts, error) {
		w := &walker{path: []*toy{root}, inTablebases: true}
		answer, err := Answer(w, question)
		return answer, game.Counts{Nodes: w.nodes}, err
	}
	return study, Task{
		Moves: (&walker{path: []*toy{root}}).Moves(), Mode: mode, Limits: game.Limits{Depth: 4},
		Searched: game.Progress{Lines: []game.Line{{Score: root.value, Bound: game.Exact, PV: []game.Move{1}}}},
	}
}

func TestModes(t *testing.T) {
	dull := theirs(leaf(0))
	oneTrap, twoTraps := theirs(leaf(0), leaf(won)), theirs(leaf(0), leaf(won), leaf(won))
	gamble := theirs(leaf(lost), leaf(won))
	ugly := theirs(leaf(0), &toy{value: won, shallow: 500})
	hidden := theirs(&toy{value: 0, shallow: 500}, leaf(won))
	for name, c := range map[string]struct {
		root              *toy
		safe, bold, model game.Move
	}{
		"a free trap":               {ours(dull, oneTrap), 2, 2, 2},
		"the most ways to go wrong": {ours(oneTrap, twoTraps), 2, 2, 2},
		"a gamble":                  {ours(dull, gamble), 1, 2, 1},
		"a free trap before that":   {ours(dull, gamble, oneTrap), 3, 3, 3},
		"a saving trap":             {ours(theirs(leaf(lost)), theirs(leaf(lost), leaf(0))), 2, 1, 2},
		"nothing qualifies":         {ours(theirs(leaf(lost)), theirs(leaf(lost))), 1, 1, 1},
		"a win":                     {ours(theirs(leaf(won)), twoTraps), 1, 1, 1},
		"an implausible mistake":    {ours(dull, ugly), 1, 1, 1},
		"a hidden defence":          {ours(twoTraps, hidden), 1, 1, 2},
		"a trap on the second turn": {ours(dull, theirs(ours(oneTrap))), 2, 2, 2},
	} {
		for mode, want := range map[Mode]game.Move{Safe: c.safe, Bold: c.bold, Model: c.model} {
			study, task := taskOn(c.root, mode)
			if choice, err := Choose(t.Context(), study, task, nil); err != nil || choice.Lines[0].PV[0] != want {
				t.Errorf("%s: %v plays %+v, want %d: %v", name, mode, choice.Lines[0], want, err)
			}
		}
	}
}

func TestAWorkerWithoutTablesIsNotBelieved(t *testing.T) {
	knowing, task := taskOn(ours(theirs(leaf(0)), theirs(leaf(lost))), Safe)
	study := func(ctx context.Context, encoded []byte) ([]byte, game.Counts, error) {
		var q question
		if err := json.Unmarshal(encoded, &q); err != nil || q.Move == 1 {
			return knowing(ctx, encoded)
		}
		guess, err := json.Marshal(answer{E1: won, Ways: 3, Trap: &Trap{Lead: []game.Move{2}, Reply: 1}})
		return guess, game.Counts{}, err
	}
	if choice, err := Choose(t.Context(), study, task, nil); err != nil || choice.Lines[0].PV[0] != 1 {
		t.Errorf("got %+v, %v", choice, err)
	}
}

func TestASilentOrFailingClusterLeavesTheBestMove(t *testing.T) {
	_, task := taskOn(ours(theirs(leaf(0)), theirs(leaf(0), leaf(won))), Safe)
	failure := errors.New("no worker")
	for want, study := range map[error]Study{
		nil: func(ctx context.Context, _ []byte) ([]byte, game.Counts, error) {
			<-ctx.Done()
			return nil, game.Counts{}, ctx.Err()
		},
		failure: func(context.Context, []byte) ([]byte, game.Counts, error) { return nil, game.Counts{}, failure },
	} {
		if want != nil {
			task.Limits = game.Limits{Depth: 4}
		} else {
			task.Limits = game.Limits{Clock: &game.Clock{Remaining: 600 * time.Millisecond}}
		}
		if choice, err := Choose(t.Context(), study, task, nil); !errors.Is(err, want) || choice.Lines[0].PV[0] != 1 || choice.Horizon != 0 {
			t.Errorf("got %+v, %v", choice, err)
		}
	}
}

func TestTheStudyLeavesTimeOnTheClock(t *testing.T) {
	for _, clock := range []game.Clock{
		{Remaining: time.Minute}, {Remaining: -time.Second}, {Remaining: time.Second, MovesToGo: 1},
		{Remaining: 50 * time.Millisecond, Increment: time.Minute, Overhead: 10 * time.Millisecond},
	} {
		task := Task{Limits: game.Limits{Clock: &clock}, Elapsed: clock.Remaining / 2}
		if left, limited := task.timeLeft(); !limited || left > max(0, clock.Remaining/4) {
			t.Errorf("%+v leaves %v for the study", clock, left)
		}
	}
}

func TestNames(t *testing.T) {
	if mode, err := ParseMode("Bold"); mode != Bold || err != nil {
		t.Errorf("got %v, %v", mode, err)
	}
	if _, err := ParseMistakes("some"); err == nil {
		t.Error("an unknown name was accepted")
	}
}
