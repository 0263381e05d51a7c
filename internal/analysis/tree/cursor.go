package tree

import (
	"fmt"

	"brethren/internal/api"
	"brethren/internal/game"
)

// cursor is a place on a user's line of moves.
type cursor struct {
	graph *graph
	rules rules
	board game.Position // with the line's own move counters
	node  *node         // nil where the tree lacks the position
}

func (g *graph) start(r rules) (cursor, error) {
	root := g.root()
	if g.err != nil {
		return cursor{}, g.err
	}
	board, err := r.open(root.fen)
	return cursor{g, r, board, root}, err
}

// follow plays moves from the root, and changes nothing.
func (g *graph) follow(r rules, moves []string) (cursor, error) {
	c, err := g.start(r)
	if err != nil {
		return c, err
	}
	return c.playAll(moves, cursor.look)
}

func (c cursor) playAll(moves []string, play func(cursor, game.Move) (cursor, error)) (cursor, error) {
	if len(moves) > api.MaxMoves {
		return c, api.Invalidf("the line has more than %d moves", api.MaxMoves)
	}
	for i, text := range moves {
		move, err := c.board.ParseMove(text)
		if err == nil {
			c, err = play(c, move)
		}
		if c.graph.err != nil {
			return c, c.graph.err
		}
		if err != nil {
			return c, api.Invalidf("move %d of the list: %.300w", i+1, err)
		}
	}
	return c, nil
}

// look plays a move. With no edge for it, the tree may still have the position by transposition.
func (c cursor) look(move game.Move) (cursor, error) {
	g, next := c.graph, c
	next.board = c.board.Play(move)
	if c.node != nil {
		if e := g.edge(c.node, c.board.Coordinates(move)); e != nil {
			next.node = e.child
			return next, next.checkClock()
		}
	}
	next.node = g.find(g.keyOf(c.rules.describe(next.board)))
	return next, nil
}

// extend plays a move, and adds it to the tree as one that the user wants searched.
// The caller backs up both nodes.
func (c cursor) extend(move game.Move) (cursor, error) {
	if c.node.state == over {
		return c, fmt.Errorf("the game is over before %s", c.board.SAN(move))
	}
	own, err := c.rules.open(c.node.fen) // a child's clock follows its node's, not this line's
	if err != nil {
		return c, err
	}
	next := c
	next.board = c.board.Play(move)
	next.node = c.graph.link(c.node, c.board.Coordinates(move), c.rules.describe(own.Play(move))).child
	next.node.request()
	return next, next.checkClock()
}

// checkClock refuses a line that has gone round the tree's repetitions until its
// fifty-move clock matters, since the node's scores are for a lower one.
func (c cursor) checkClock() error {
	line := c.rules.describe(c.board)
	if line.clock < 2*sharedClocks {
		return nil
	}
	own, err := c.rules.open(c.node.fen)
	if err == nil && c.rules.describe(own).searched != line.searched {
		err = fmt.Errorf("the line's fifty-move clock is at %d, and the tree's scores are for a lower one: grow a new tree from %s", line.clock, line.fen)
	}
	return err
}
