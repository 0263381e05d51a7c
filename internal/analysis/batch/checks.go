package batch

import (
	"slices"

	"brethren/internal/api"
	"brethren/internal/chess"
)

// provedMateMoves is the longest mate that is looked for by trying every move.
const provedMateMoves = 3

// checkIndex is where the check of a move has its result.
func (a *analysedGame) checkIndex(m playedMove) int { return len(a.positions) + m.at(m.ply+1) }

// checks returns the searches that a position's new result calls for. A played
// move's score comes from a search one ply further on than the better move's, which
// may have missed a reply that refutes both. So before a move is marked, the
// position after the better move is searched as deep as that after the played one.
func (a *analysedGame) checks(index int) (checks []check) {
	for _, m := range a.movesAt[index] {
		from, to := m.at(m.ply), m.at(m.ply+1)
		if a.results[from].Type == "" || a.results[to].Type == "" || markFor(a.checkedLoss(m)) == (mark{}) {
			continue
		}
		best := a.results[from].Lines[0].Move
		better := after(a.positions[from], best)
		_, playedIsDraw := a.draws[to]
		switch played := scoreOf(a.result(to)); {
		case claimableDraw(better) != chess.Ongoing && (playedIsDraw || claimableDraw(a.positions[to]) == chess.Ongoing):
			// The better move draws by rule, which needs no search.
		case played.Mate && played.Value > 0 && allowsShortMate(m.steps[m.ply].Position, best):
			a.matedAnyway[to] = true
		default:
			depth := max(a.results[to].Depth, a.results[from].Depth-1, 1)
			checks = append(checks, check{position: better, index: a.checkIndex(m), like: to, depth: depth})
		}
	}
	return checks
}

// allowsShortMate proves that a move is mated within provedMateMoves. Even a deep
// search can prune the quiet first move of such a mate.
func allowsShortMate(position chess.Position, text string) bool {
	move, err := position.ParseMove(text)
	return err == nil && canMate(position.Play(move), provedMateMoves)
}

// canMate reports whether the side to move forces mate in at most this many moves.
func canMate(position chess.Position, moves int) bool {
	var list chess.MoveList
	position.Generate(&list)
	return slices.ContainsFunc(list.Slice(), func(move chess.Move) bool {
		next := position.Play(move)
		if moves == 1 && !next.InCheck() {
			return false
		}
		var replies chess.MoveList
		next.Generate(&replies)
		if len(replies.Slice()) == 0 {
			return next.InCheck()
		}
		escapes := func(reply chess.Move) bool { return !canMate(next.Play(reply), moves-1) }
		return moves > 1 && next.HalfMoves() < chess.FiftyMoves-1 && !slices.ContainsFunc(replies.Slice(), escapes)
	})
}

// chancesAfter are those of the side that has just moved into a position.
func chancesAfter(report api.Report) float64 { return 100 - chances(scoreOf(report)) }

// ceiling returns the most that a move's check leaves of the mover's chances, with
// the better move or the played one. It is 100 for a move that was not checked.
func (a *analysedGame) ceiling(m playedMove) float64 {
	if !m.isJudged() {
		return 100
	}
	played, better := a.result(m.at(m.ply+1)), a.results[a.checkIndex(m)]
	switch {
	case a.matedAnyway[m.at(m.ply+1)]:
		return chancesAfter(played)
	case better.Type == "":
		return 100
	}
	return max(chancesAfter(better), chancesAfter(played))
}

// checkedLoss returns the winning chances that a move lost, as far as its check confirms it.
func (a *analysedGame) checkedLoss(m playedMove) float64 {
	next := a.result(m.at(m.ply + 1))
	return min(lossOf(m.steps[m.ply+1].Reached, a.result(m.at(m.ply)), next), a.ceiling(m)-chancesAfter(next))
}

// loss is checkedLoss, less what the check of the reply took from the opponent.
func (a *analysedGame) loss(m playedMove) float64 {
	regained := 100 - a.ceiling(playedMove{m.line, m.ply + 1}) - chancesAfter(a.result(m.at(m.ply+1)))
	return max(0, a.checkedLoss(m)-max(0, regained))
}
