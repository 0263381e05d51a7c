package savefile

import (
	"slices"

	"brethren/hashtable"
	"brethren/internal/analysis/root"
	"brethren/internal/chess/nnue"
	"brethren/internal/game"
	"brethren/internal/game/variants"
	"brethren/search"
)

// formerNetworks were built into earlier releases. Their scores have today's scale, so the tables that
// users saved with them carry over to today's built-in network.
// Add to this list whenever a release's network is replaced.
var formerNetworks = []string{"nnue-0bbe5994a967"}

// areOtherEvaluators reports whether two evaluators are known to differ. A cluster without workers
// names none, and nor does a file that the first release saved from one.
func areOtherEvaluators(a, b string) bool { return a != "" && b != "" && a != b }

// hasOtherKeys reports whether an evaluator gives the saved positions other table keys. Only chess has a network.
func (a *Analysis) hasOtherKeys(evaluator string) bool {
	return areOtherEvaluators(a.Report.Evaluator, evaluator) && variants.IsChess(a.Request.Position)
}

// suits reports whether the saved table can serve a search by an evaluator.
func (a *Analysis) suits(evaluator string) bool {
	return !a.hasOtherKeys(evaluator) || slices.Contains(formerNetworks, a.Report.Evaluator) && evaluator == nnue.Default().ID()
}

// readTable passes on the batches of this analysis's file, with the keys of an evaluator that it suits.
func (a *Analysis) readTable(path, evaluator string, batch func([]byte) error) error {
	if !a.hasOtherKeys(evaluator) {
		_, err := read(path, batch)
		return err
	}
	at, err := root.Read(&a.Request)
	if err != nil {
		return err
	}
	change := search.KeyChange(&at.Setup, a.Report.Evaluator, evaluator)
	_, err = read(path, func(packed []byte) error {
		moved := make([]byte, 0, len(packed))
		err := hashtable.Unpack(packed, func(entry *hashtable.Entry) {
			entry.Key, entry.Eval = entry.Key^change, game.NoScore // the search's results stay, but not the old network's own
			moved = hashtable.Pack(moved, entry)
		})
		if err != nil {
			return err
		}
		return batch(moved)
	})
	return err
}
