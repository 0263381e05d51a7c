package job

import (
	"brethren/internal/game"
	"brethren/internal/parallel/share"
)

// Engine makes the searchers of one worker.
type Engine interface {
	// Evaluator names what scores depend on, such as the network. Workers
	// search together only if theirs agree.
	Evaluator() string
	// NewSearcher returns the state of one thread, which runs on thread.
	NewSearcher(thread *share.Thread) Searcher
}

// Tablebases is an Engine that may have endgame tablebases.
type Tablebases interface {
	// TablebasePieces is the number of pieces in the largest of them, or zero.
	TablebasePieces() int
}

// Searcher is one thread's alpha-beta search. Once the thread has stopped, its methods return early with a
// meaningless result, which they do not store. They fail on an illegal path.
type Searcher interface {
	// SetRoot sets the position that paths start from.
	SetRoot(setup *game.Setup) error
	// Search returns a node's fail-soft value. A depth of zero or less means
	// quiescence. A null window means an expected cut node, as for a PV node's
	// younger child. It counts the node itself. The path is never empty.
	Search(node Node) (Value, error)
	// Expand does what Search would do at a PV node before its move loop, and
	// returns the loop's work instead of doing it. At the root, order gives
	// the moves to search, in order, and at least one must come back; tablebases
	// may leave out those that are worse than the best. Elsewhere order is nil.
	Expand(node Node, order []game.Move) (Expansion, error)
	// Forget clears the histories and all else that earlier searches left in the thread.
	Forget()
}

// Studier is a Searcher that also answers a swindle's questions about the root, such as a move's value if
// the opponent errs. Only the game can read them.
type Studier interface {
	Study(question []byte) (answer []byte, err error)
}

// Node is a place in the tree, with the search that is wanted there. Scores are
// for the node's side to move, and mates count plies from the root.
type Node struct {
	Path        []game.Move
	Depth       game.Depth
	Alpha, Beta game.Score
	Iteration   game.Depth // the root's depth, which bounds extensions
	Reduction   game.Depth // the plies that the last move was reduced by
}

// Value is the result of searching a node.
type Value struct {
	Score game.Score
	PV    []game.Move // from the node; the caller's to keep. Empty with a null window.
	// Private says that the score depends on more of the game's history (a repetition, the fifty-move
	// clock) than the parent's usual key includes. The parent's result then belongs under its PrivateKey.
	Private bool
}

// Expansion describes a PV node's move loop, so that other threads can run it.
type Expansion struct {
	// Children are the moves, in search order. If there are none, Value is the node's result. Otherwise
	// only Value.Private counts.
	Children []Child
	Value    Value
	// The node's result is stored with Depth, under Key or, if it is private, under PrivateKey.
	Key, PrivateKey uint64
	Depth           game.Depth
	// Floor and Ceiling bound the node's value, whatever its children return. They come from tablebases
	// and recognizers, and are otherwise -Infinite and Infinite.
	Floor, Ceiling game.Score
	Margins        Margins
}

// Margins set the depth of the re-search after a late move reduction (LMR) fails high. It is a ply
// shallower if the move leads the node's best score by less than Near, and a ply deeper if by more than
// Far. The zero Margins change nothing.
type Margins struct{ Near, Far game.Score }

// Adjust gives the depth of the re-search.
func (m Margins) Adjust(depth game.Depth, lead game.Score) game.Depth {
	switch {
	case m.Far > 0 && lead > m.Far:
		return depth + 1
	case lead < m.Near:
		return depth - 1
	}
	return depth
}

// Child is a move with the depths that the serial search would give the
// position after it.
type Child struct {
	Move    game.Move
	Depth   game.Depth // with its extension
	Reduced game.Depth // after late move reductions; at most Depth
	// Optional marks a move that the serial search would prune, unless all
	// before it lose. The first child is never optional.
	Optional bool
}
