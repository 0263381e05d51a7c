package tree

import (
	"context"
	"database/sql"
	"strings"

	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/variants"
)

const (
	// maxPV bounds a line that is shown, in plies.
	maxPV = 30
	// countedEdges is the largest subtree whose positions are counted one by one.
	countedEdges = 1000
)

// ShowTree implements api.Trees.
func (t *Trees) ShowTree(ctx context.Context, name string, moves []string) (api.TreePosition, error) {
	return view(ctx, t.db, name, func(h *header, g *graph) (api.TreePosition, error) {
		at, err := g.follow(h.rules, moves)
		if err != nil {
			return api.TreePosition{}, err
		}
		shown := api.TreePosition{
			FEN: at.board.FEN(), WhiteToMove: at.board.WhiteToMove(), MoveNumber: at.board.MoveNumber(),
			Outcome: h.rules.describe(at.board).outcome, Moves: []api.TreeMove{}, Engines: h.Engines,
		}
		if at.node == nil {
			return shown, nil
		}
		count, exact := g.counter(at.node)
		shown.Positions, shown.AtLeast = count(at.node), !exact
		for _, c := range g.choices(at.node) {
			move := g.describeMove(at, c, count)
			shown.Moves, shown.Positions = append(shown.Moves, move), max(shown.Positions, move.Positions)
		}
		return shown, nil
	})
}

func summarize(h *header, g *graph) (api.TreeSummary, error) {
	at, err := g.start(h.rules)
	if err != nil {
		return api.TreeSummary{}, err
	}
	summary := api.TreeSummary{
		Name: h.name, FEN: at.node.fen, Chess960: h.rules.Chess960, Variant: h.rules.Variant,
		WhiteToMove: at.node.white, MoveNumber: at.board.MoveNumber(),
		Positions: at.node.size, Engines: h.Engines, Settings: h.Settings, Growth: h.Growth,
	}
	if choices := g.choices(at.node); at.node.state == searched && len(choices) > 0 {
		summary.Best = new(g.describeMove(at, choices[0], (*node).leastCount))
	}
	return summary, nil
}

func (g *graph) describeMove(at cursor, c choice, count func(*node) int) api.TreeMove {
	move := api.TreeMove{Move: c.move}
	move.PV, move.PVSAN = notate(at.board, g.pv(at.node, c))
	if len(move.PVSAN) > 0 {
		move.SAN = move.PVSAN[0]
	}
	if c.value.known() {
		move.Score = new(variants.Score(c.value.score))
	}
	if c.edge != nil {
		move.Positions, move.Repertoire = count(c.edge.child), c.edge.repertoire
	}
	return move
}

// pv follows the best moves down the tree, and then the line of the search at its
// leaf. It ends where it repeats a position.
func (g *graph) pv(n *node, c choice) (moves []string) {
	for seen := map[*node]bool{n: true}; c.edge != nil && !n.isRest(c.edge); {
		moves, n = append(moves, c.move), c.edge.child
		if seen[n] || len(moves) == maxPV {
			return moves
		}
		seen[n] = true
		choices := g.choices(n)
		if n.state != searched || len(choices) == 0 {
			break
		}
		c = choices[0]
	}
	moves = append(moves, strings.Fields(n.rest.pv)...)
	return moves[:min(len(moves), maxPV)]
}

// notate returns moves in coordinates and in SAN, as far as they are legal.
func notate(board game.Position, moves []string) (coordinates, san []string) {
	for i, text := range moves {
		move, err := board.ParseMove(text)
		if err != nil {
			return moves[:i], san
		}
		san, board = append(san, board.SAN(move)), board.Play(move)
	}
	return moves, san
}

// leastCount is a lower bound on the searched positions at or below a node.
func (n *node) leastCount() int { return n.size }

// counter returns a function that counts the searched positions at or below a node
// or its children. With transpositions, an exact count has to visit them all, so a
// large subtree gets lower bounds. The root's own count is exact either way.
func (g *graph) counter(top *node) (count func(*node) int, exact bool) {
	if top.size > countedEdges {
		return (*node).leastCount, false
	}
	children, isSearched, edges := map[int64][]int64{}, map[int64]bool{top.id: top.state == searched}, 0
	g.query(func(rows *sql.Rows) error {
		var parent, child int64
		var childState state
		err := rows.Scan(&parent, &child, &childState)
		children[parent], isSearched[child] = append(children[parent], child), childState == searched
		edges++
		return err
	}, `WITH RECURSIVE below (parent, child) AS (
			SELECT parent, child FROM tree_edges WHERE parent = ?
			UNION SELECT e.parent, e.child FROM below JOIN tree_edges e ON e.parent = below.child
			LIMIT ?)
		SELECT parent, child, state FROM below JOIN tree_nodes ON id = child`, top.id, countedEdges)
	exact = edges < countedEdges
	return func(n *node) (positions int) {
		seen := map[int64]bool{n.id: true}
		for stack := []int64{n.id}; len(stack) > 0; {
			id := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if isSearched[id] {
				positions++
			}
			for _, child := range children[id] {
				if !seen[child] {
					seen[child], stack = true, append(stack, child)
				}
			}
		}
		return max(positions, n.size)
	}, exact
}
