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
	// Judge returns the value with best play: a known outcome, or else the result of a search to depth. A
	// score beyond ±limit may be a bound.
	Judge(depth game.Depth, limit game.Score) Verdict
	// ShallowScore returns the result of a shallow search without endgame knowledge.
	ShallowScore() game.Score
	// Material returns the centipawns that a legal move takes at once, and what it keeps of them after
	// the exchanges on its square.
	Material(game.Move) (taken, kept game.Score)
	// Limit makes the tree stop after so many more nodes.
	Limit(nodes uint64)
	// Stopped reports that the tree has stopped, so that its results are invalid.
	Stopped() bool
}

// Verdict is a position's value with best play.
type Verdict struct {
	Score game.Score
	PV    []game.Move // needed only with an infinite limit, mainly with the root's side to move
	// Known says that no deeper search can change the score. InTablebases says that it comes from
	// tablebases that also hold the root.
	Known, InTablebases bool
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
	Depth    game.Depth // of Judge's searches, counted from the root
	Turns    int        // how many of the opponent's moves may hold the mistake
	Mistakes Mistakes
	Model    bool   // compute Points over all turns, not only the first
	Nodes    uint64 // at most; zero for no limit
}

// answer is for the side to move at the root.
type answer struct {
	Unfinished   bool
	E0, E1       game.Score
	PV           []game.Move // after the move, with best play
	Trap         *Trap       // if E1 is a better outcome than E0
	Ways         int         // how many of the opponent's replies are mistakes
	Hangs        game.Score  // the material that the move gives away for nothing
	Points       float64     // the expected result against Model's opponent
	Known        bool        // E0 is known
	InTablebases bool        // E0 comes from tablebases that hold the root
	AllKnown     bool        // every value that was looked at is known
}

// Answer answers a question from Choose. The tree must be at its root.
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
