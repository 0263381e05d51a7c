package root

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"brethren/internal/api"
)

// Basis is all that a search's scores rest on, apart from who searched and how long.
type Basis struct {
	// Position is a digest of the board, the game and the options that change scores.
	Position string
	// History is a digest of the earlier positions that would be a draw if they came
	// again. It is "" if there are none, so that plain transpositions are equal.
	History string
	// Clock is the fifty-move clock.
	Clock int
	// Moves is a digest of the root moves that are searched, or "" for all the legal ones.
	Moves string
}

func (r *Root) basis(clock int, drawn []string) Basis {
	setup := &r.Setup
	basis := Basis{Clock: clock, Position: digest("%q %q %q %v %d %v", // results are stored under this text's digest
		setup.Variant, setup.Definition, api.WithoutCounters(r.FEN), setup.Chess960, setup.Contempt, setup.IgnoreFiftyMoves)}
	if len(drawn) > 0 {
		basis.History = digest("%q", drawn)
	}
	if len(r.Moves) < len(r.Board.Moves()) {
		basis.Moves = digest("%d", slices.Sorted(slices.Values(r.Moves)))
	}
	return basis
}

func digest(format string, args ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, format, args...))
	return hex.EncodeToString(sum[:16])
}
