package split

import (
	"brethren/internal/game"
	"brethren/internal/game/job"
)

// window is an aspiration window: a guess at the root's value that makes the
// search cheaper while it holds.
type window struct {
	alpha, beta game.Score
	width       game.Score
	depth       game.Depth
	reduction   game.Depth
}

func newWindow(depth game.Depth, guess game.Score) window {
	w := window{alpha: -game.Infinite, beta: game.Infinite, width: aspirationWidth, depth: depth}
	if depth >= aspirationDepth {
		w.width += min(max(guess, -guess)/24, aspirationLimit/4) // large scores swing more
		w.alpha, w.beta = w.edge(guess, -1), w.edge(guess, 1)
	}
	return w
}

// root is the node that the window searches.
func (w *window) root() job.Node {
	return job.Node{Depth: w.depth - w.reduction, Alpha: w.alpha, Beta: w.beta, Iteration: w.depth}
}

// edge is the window's bound on one side of a score. It is infinite beyond a winning score, so that the
// shortest mate comes back with its PV.
func (w *window) edge(score, side game.Score) game.Score {
	if w.width > aspirationLimit || (score * side).IsWin() {
		return side * game.Infinite
	}
	return score + side*w.width
}

// widen moves the window to take in a score that fell outside it.
func (w *window) widen(score game.Score) {
	w.width += w.width / 2
	if score <= w.alpha {
		if w.beta < game.Infinite {
			w.beta = (w.alpha+w.beta)/2 + 1
		}
		w.alpha, w.reduction = w.edge(score, -1), 0
		return
	}
	w.beta = w.edge(score, 1)
	if w.depth >= failHighDepth && !score.IsDecisive() {
		w.reduction = min(w.reduction+1, failHighReduction)
	}
}
