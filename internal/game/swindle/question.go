package swindle

import (
	"encoding/json"
	"fmt"
	"slices"

	"brethren/internal/game"
)

// Tree is a game as a study walks it, from the root. Scores are for the side to
// move, without jitter or contempt.
type Tree interface {
	// Moves lists the legal moves. There are none once the game is over, which
	// below the root includes draws by rule.
	Moves() []game.Move
	// Play makes a legal move, and Undo takes the last one back.
	Play(game.Move)
	Undo()
	// Judge is the value with best play: what is known, else what a search of
	// the depth finds. Beyond the limit either way, a bound will do.
	Judge(depth game.Depth, limit game.Score) Verdict
	// Glance is the value by a shallow search that knows no endings.
	Glance() game.Score
	// Limit makes the tree stop once it has made so many more positions.
	Limit(nodes uint64)
	// Stopped reports that the answers have ceased to mean anything.
	Stopped() bool
}

// Verdict is a position's value with best play.
type Verdict struct {
	Score game.Score
	PV    []game.Move // wanted only with an infinite limit, and most of all for the root's side
	// Known says that no depth changes the score, and Tabled that this is thanks
	// to tablebases which also hold the root.
	Known, Tabled bool
}

// Trap is a line in which the opponent goes wrong.
type Trap struct {
	Lead       []game.Move // from the root; it starts with the root move
	Reply      game.Move   // the tempting mistake
	Refutation []game.Move
}

// question asks for one root move's values.
type question struct {
	Move     game.Move
	Depth    game.Depth // of the searches that judge, from the root
	Turns    int        // how many of the opponent's moves may hold the mistake
	Mistakes Mistakes
	Model    bool   // carry the expectation through all turns, not just the first
	Nodes    uint64 // at most; zero for no limit
}

// answer is for the side to move at the root.
type answer struct {
	Unfinished bool
	E0, E1     game.Score
	PV         []game.Move // after the move, with best play
	Trap       *Trap       // if E1 is a better outcome than E0
	Ways       int         // the mistakes among the opponent's next moves
	Points     float64     // expected against the model
	Known      bool        // E0 is known
	Tabled     bool        // by tablebases that hold the root
	AllKnown   bool        // every value that was looked at is known
}

// Answer answers a question from Choose, on a tree that stands at its root.
func Answer(tree Tree, encoded []byte) ([]byte, error) {
	var q question
	if err := json.Unmarshal(encoded, &q); err != nil {
		return nil, fmt.Errorf("reading a swindle question: %w", err)
	}
	if q.Turns < 1 || q.Turns > maxTurns || q.Depth < 1 || q.Depth > game.MaxDepth {
		return nil, fmt.Errorf("a swindle question has %d turns and depth %d", q.Turns, q.Depth)
	}
	if !slices.Contains(tree.Moves(), q.Move) {
		return nil, fmt.Errorf("a swindle question has the illegal move %d", q.Move)
	}
	if q.Nodes > 0 {
		tree.Limit(q.Nodes)
	}
	s := study{question: q, tree: tree, allKnown: true}
	return json.Marshal(s.run())
}
