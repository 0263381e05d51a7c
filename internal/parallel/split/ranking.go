package split

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
)

// Ranking is what tablebases say of a root: the moves that are worth searching, in tiers, best first. It
// lets whoever has the tables decide the moves and scores of a search on workers that do not.
type Ranking []Tier

// Tier is root moves that the tablebases rank alike, with the bounds of their score.
type Tier struct {
	Moves          []game.Move
	Floor, Ceiling game.Score
}

// Ranker ranks roots by an engine's tablebases. It is safe for concurrent use.
type Ranker struct {
	engine job.Engine

	mu       sync.Mutex
	table    *hashtable.Table // a searcher needs one; both are made when first needed
	searcher job.Searcher
}

// NewRanker returns a ranker, which must be closed before the engine is.
func NewRanker(engine job.Engine) *Ranker { return &Ranker{engine: engine} }

// Close frees the ranker's memory.
func (r *Ranker) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.table != nil {
		r.table.Close()
		r.table = nil
	}
}

// Rank returns all the best moves of a task's root, and as many worse ones as MultiPV needs. It returns nil
// if the tablebases do not have the root.
func (r *Ranker) Rank(task *Task) (ranking Ranking, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.table == nil {
		r.table, err = hashtable.New(1 << 16)
		if err != nil {
			return nil, err
		}
		r.searcher = r.engine.NewSearcher(share.NewThread(r.table))
	}
	if err := r.searcher.SetRoot(task.Setup); err != nil {
		return nil, err
	}
	root := job.Node{Depth: 1, Iteration: 1, Alpha: -game.Infinite, Beta: game.Infinite}
	rest := slices.Clone(task.Moves)
	for wanted := task.Lines(); wanted > 0; {
		expansion, err := r.searcher.Expand(root, slices.Clone(rest))
		if err != nil || len(expansion.Children) == 0 {
			return nil, err
		}
		tier := Tier{movesOf(expansion.Children), expansion.Floor, expansion.Ceiling}
		if ranking != nil {
			tier.Moves = tier.Moves[:min(len(tier.Moves), wanted)]
		} else if !tier.bounded() && len(tier.Moves) == len(rest) {
			return nil, nil
		}
		ranking, wanted = append(ranking, tier), wanted-len(tier.Moves)
		rest = without(rest, tier.Moves)
	}
	return ranking, nil
}

func (t *Tier) bounded() bool { return t.Floor > -game.Infinite || t.Ceiling < game.Infinite }

// Check refuses a ranking that is not of these root moves, since it comes from another machine.
func (r Ranking) Check(moves []game.Move) error {
	for _, tier := range r {
		if len(tier.Moves) == 0 || tier.Floor > tier.Ceiling || tier.Floor > game.Mate || tier.Ceiling < -game.Mate {
			return errors.New("a tier of the tablebases' ranking is empty, or its bounds are out of range")
		}
	}
	ranked := slices.Sorted(slices.Values(r.Moves()))
	if !within(ranked, moves) || len(slices.Compact(ranked)) < len(ranked) {
		return errors.New("the tablebases' ranking has a move twice, or one that is not to be searched")
	}
	return nil
}

// Moves lists the moves of all tiers.
func (r Ranking) Moves() (moves []game.Move) {
	for _, tier := range r {
		moves = append(moves, tier.Moves...)
	}
	return moves
}

// Outranks reports whether r says more than other, as DTZ files do where the other has only WDL files.
func (r Ranking) Outranks(other Ranking) bool {
	switch {
	case len(r) == 0 || len(other) == 0:
		return len(r) > 0
	case r[0].bounded() != other[0].bounded():
		return r[0].bounded()
	}
	return len(r[0].Moves) < len(other[0].Moves)
}

func (r Ranking) tierOf(move game.Move) int {
	return slices.IndexFunc(r, func(tier Tier) bool { return slices.Contains(tier.Moves, move) })
}

// Clamp holds a root move's score within the bounds of its tier.
func (r Ranking) Clamp(move game.Move, score game.Score) game.Score {
	if i := r.tierOf(move); i >= 0 {
		return min(max(score, r[i].Floor), r[i].Ceiling)
	}
	return score
}

// Apply returns a search's lines in the order of their tiers, with their scores clamped.
func (r Ranking) Apply(lines []game.Line) []game.Line {
	if len(r) == 0 {
		return lines
	}
	lines = slices.Clone(lines)
	for i, line := range lines {
		lines[i].Score = r.Clamp(line.PV[0], line.Score)
	}
	slices.SortStableFunc(lines, func(a, b game.Line) int { return cmp.Compare(r.tierOf(a.PV[0]), r.tierOf(b.PV[0])) })
	return lines
}

// without returns the moves that are not among unwanted.
func without(moves, unwanted []game.Move) []game.Move {
	return slices.DeleteFunc(slices.Clone(moves), func(move game.Move) bool { return slices.Contains(unwanted, move) })
}
