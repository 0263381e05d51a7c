package split

import (
	"cmp"
	"slices"

	"brethren/internal/game"
)

// Part is root moves for one engine to search, and the number of lines to find among them.
type Part struct {
	Moves []game.Move
	Lines int
}

// Equal reports whether two parts ask for the same search.
func (p Part) Equal(other Part) bool {
	return p.Lines == other.Lines && slices.Equal(p.Moves, other.Moves)
}

// EngineUpdate is what another UCI engine has said so far in a search.
type EngineUpdate struct {
	Counts   game.Counts    // since the search began
	Progress *game.Progress // set if the lines have changed
	Failure  *game.Line     // see Deepening.Failure
	Warning  string         // for the user, such as that the engine was restarted
}

// Division divides a root's moves among engines that share no table, and merges their lines. It is a state
// machine without I/O.
//
// The leading moves go to workers of their own, which give a line for each. One worker has all the other
// moves, the open part, and gives the remaining lines. Its last line bounds its moves that have none. While
// that bound is clearly above a leading move, a line may be missing: the moves then change places, and the
// depth does not count until the open part has caught up. Each engine deepens at its own pace.
type Division struct {
	task    Task
	known   map[game.Move]finding
	depth   game.Depth // that every move has been searched to
	leading [][]game.Move
}

// finding is the deepest result for a root move: its line, or an upper bound.
type finding struct {
	game.Line
	depth game.Depth
	final bool // its engine has reached its limits, or found a mate
}

// NewDivision continues from the progress of one engine on all the moves.
func NewDivision(task Task, from game.Progress) *Division {
	d := &Division{task: task, known: map[game.Move]finding{}}
	d.Take(Part{Moves: task.Moves}, from, false)
	return d
}

// Take records a part's progress, which must have a line. An engine that starts a part again repeats the
// shallow depths, and those are ignored.
func (d *Division) Take(part Part, progress game.Progress, final bool) Event {
	before := d.best()
	for _, move := range part.Moves {
		line := game.Line{Score: progress.Lines[len(progress.Lines)-1].Score, Bound: game.Upper, PV: []game.Move{move}}
		if i := slices.IndexFunc(progress.Lines, func(l game.Line) bool { return l.PV[0] == move }); i >= 0 {
			line = progress.Lines[i]
			line.Bound = game.Exact
		}
		found := d.known[move]
		if progress.Depth >= found.depth {
			found.Line, found.depth = line, progress.Depth
		}
		found.final = final
		d.known[move] = found
	}
	lines := d.lines()
	if depth := d.leastDepth(); depth > d.depth && len(lines) > 0 && d.bound() <= lines[len(lines)-1].Score+divisionMargin {
		d.depth = depth
		return Deepened
	}
	if after := d.best(); len(before.PV) > 0 && len(after.PV) > 0 && before.PV[0] != after.PV[0] {
		return Changed
	}
	return Quiet
}

// leastDepth is that of the shallowest move that is still searched, or the greatest if none is.
func (d *Division) leastDepth() game.Depth {
	least, greatest := game.MaxDepth, game.Depth(0)
	for _, move := range d.task.Moves {
		found := d.known[move]
		greatest = max(greatest, found.depth)
		if !found.final {
			least = min(least, found.depth)
		}
	}
	return min(least, greatest)
}

// bound is the most that a move without a line may score.
func (d *Division) bound() game.Score {
	most := -game.Infinite
	for _, found := range d.known {
		if found.Bound == game.Upper {
			most = max(most, found.Score)
		}
	}
	return most
}

// ranked lists the moves that have a line, best first. The leading moves get a bonus.
func (d *Division) ranked(bonus game.Score) []game.Move {
	leading := slices.Concat(d.leading...)
	score := func(move game.Move) game.Score {
		if slices.Contains(leading, move) {
			return d.known[move].Score + bonus
		}
		return d.known[move].Score
	}
	moves := slices.Concat(leading, without(d.task.Moves, leading)) // a leading move wins a tie
	moves = slices.DeleteFunc(moves, func(move game.Move) bool { return d.known[move].Bound != game.Exact })
	slices.SortStableFunc(moves, func(a, b game.Move) int { return cmp.Compare(score(b), score(a)) })
	return moves
}

func (d *Division) lines() (lines []game.Line) {
	ranked := d.ranked(0)
	for _, move := range ranked[:min(len(ranked), d.task.Lines())] {
		lines = append(lines, d.known[move].Line)
	}
	return lines
}

// best returns the best line, which is empty if there is none yet.
func (d *Division) best() game.Line {
	if ranked := d.ranked(0); len(ranked) > 0 {
		return d.known[ranked[0]].Line
	}
	return game.Line{}
}

// Progress is the merged lines, each from the deepest search of its move.
func (d *Division) Progress() game.Progress {
	ranked := d.ranked(0)
	return game.Progress{Depth: d.depth, Lines: d.lines(), Order: slices.Concat(ranked, without(d.task.Moves, ranked)), Effort: NeutralEffort}
}

// Final is Progress once every part has reached its limits.
func (d *Division) Final() game.Progress {
	d.depth = max(d.depth, d.leastDepth())
	return d.Progress()
}

// Parts gives at most one part for each worker, the open part first. A part changes only when it has to,
// since its engine must then start again from depth 1, with only its table to help it.
func (d *Division) Parts(workers int) []Part {
	lines := d.task.Lines()
	wanted := min(max(lines-max(lines/workers, 1), workers-1), len(d.task.Moves)-1)
	leading := slices.Concat(d.leading...)
	groups := min(workers-1, wanted)
	outranked := slices.ContainsFunc(leading, func(move game.Move) bool { return d.known[move].Score+divisionMargin < d.bound() })
	if d.depth >= DivisionDepth && (len(leading) != wanted || len(d.leading) != groups || outranked) {
		ranked := d.ranked(divisionMargin)
		leading = ranked[:min(len(ranked), wanted)]
		d.regroup(leading, min(groups, len(leading)))
	}
	open := Part{Moves: without(d.task.Moves, leading)}
	// It finds a move for each worker that has none yet.
	open.Lines = min(max(lines, wanted+1)-len(leading), len(open.Moves))
	parts := []Part{open}
	for _, moves := range d.leading {
		parts = append(parts, Part{moves, len(moves)})
	}
	return parts
}

// regroup spreads the leading moves evenly over the groups. A move stays in its group if it can.
func (d *Division) regroup(leading []game.Move, count int) {
	groups := make([][]game.Move, count)
	for i, old := range d.leading[:min(len(d.leading), count)] {
		kept := without(old, without(old, leading))
		groups[i] = kept[:min(len(kept), (len(leading)+count-1-i)/count)]
	}
	for _, move := range without(leading, slices.Concat(groups...)) {
		smallest := 0
		for i := range groups {
			if len(groups[i]) < len(groups[smallest]) {
				smallest = i
			}
		}
		groups[smallest] = append(groups[smallest], move)
	}
	d.leading = groups
}
