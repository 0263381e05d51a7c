package tree

import (
	"cmp"
	"database/sql"
	"fmt"
	"maps"
	"slices"
)

const (
	// A node's ID is its tree's ID in the high bits, and its number in the low ones.
	nodeBits = 32
	// cacheNodes is the size at which the cache is emptied, which bounds the memory.
	cacheNodes = 50_000
)

func rootID(tree int64) int64 { return tree << nodeBits }

// graph is a write-back cache of one tree's rows, for one goroutine. It reads nodes
// and edges as they are needed, and keeps changes until write has committed them.
//
// After a failed read, its methods return empty nodes and lists, and err has the
// cause. Callers check err once, before they use a result.
type graph struct {
	source     source
	statements map[string]*sql.Stmt
	err        error

	tree  int64
	nodes map[int64]*node

	nextID       int64 // 0 until a node is added
	addedKeys    map[key]*node
	changedNodes map[*node]bool
	changedEdges map[*edge]*node // with their parents
}

// source is a database, or a transaction that reads one snapshot of it.
type source interface {
	Prepare(query string) (*sql.Stmt, error)
}

func newGraph(from source, tree int64) *graph {
	return &graph{
		source: from, statements: map[string]*sql.Stmt{}, tree: tree, nodes: map[int64]*node{},
		addedKeys: map[key]*node{}, changedNodes: map[*node]bool{}, changedEdges: map[*edge]*node{},
	}
}

func (g *graph) close() {
	for _, statement := range g.statements {
		statement.Close()
	}
}

func (g *graph) statement(query string) (*sql.Stmt, error) {
	if statement := g.statements[query]; statement != nil {
		return statement, nil
	}
	statement, err := g.source.Prepare(query)
	if err == nil {
		g.statements[query] = statement
	}
	return statement, err
}

// query calls scan for each row.
func (g *graph) query(scan func(*sql.Rows) error, query string, args ...any) {
	if g.err != nil {
		return
	}
	statement, err := g.statement(query)
	var rows *sql.Rows
	if err == nil {
		rows, err = statement.Query(args...)
	}
	if err == nil {
		for err == nil && rows.Next() {
			err = scan(rows)
		}
		err = cmp.Or(err, rows.Err(), rows.Close())
	}
	if err != nil {
		g.err = fmt.Errorf("reading the tree: %w", err)
	}
}

// The columns of a node that change, in the order of node.fields, and all that a node is read from.
const (
	changingColumns = `state, rest_score, rest_depth, rest_pv, requested, in_repertoire, shuffling,
		score, plies, cost_both, cost_white, cost_black, cost_requested, size`
	changingValues = `?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?`
	nodeColumns    = changingColumns + `, id, fen, white, first_parent`
)

// fields points to what nodeColumns are read into and written from.
func (n *node) fields() []any {
	return []any{
		&n.state, &n.rest.score, &n.rest.depth, &n.rest.pv, &n.requested, &n.inRepertoire, &n.shuffling,
		&n.value.score, &n.value.plies, &n.costs[forBoth], &n.costs[forWhite], &n.costs[forBlack], &n.costs[forRequested], &n.size,
		&n.id, &n.fen, &n.white, &n.first,
	}
}

// scanNode reads a row of nodeColumns and then more. A cached node is newer than its row.
func (g *graph) scanNode(rows *sql.Rows, more ...any) (*node, error) {
	n := new(node)
	if err := rows.Scan(append(n.fields(), more...)...); err != nil {
		return nil, err
	}
	if cached := g.nodes[n.id]; cached != nil {
		return cached, nil
	}
	g.nodes[n.id] = n
	return n, nil
}

func (g *graph) queryNodes(from string, arg any) (nodes []*node) {
	g.query(func(rows *sql.Rows) error {
		n, err := g.scanNode(rows)
		if err == nil {
			nodes = append(nodes, n)
		}
		return err
	}, `SELECT `+nodeColumns+` FROM `+from, arg)
	return nodes
}

func (g *graph) root() *node { return g.node(rootID(g.tree)) }

func (g *graph) node(id int64) *node {
	if n := g.nodes[id]; n != nil {
		return n
	}
	if found := g.queryNodes(`tree_nodes WHERE id = ?`, id); len(found) > 0 {
		return found[0]
	}
	g.err = cmp.Or(g.err, fmt.Errorf("the tree is damaged: its position %d is missing", id-rootID(g.tree)))
	return &node{state: over}
}

// find returns the node with a key, or nil.
func (g *graph) find(k key) *node {
	if n := g.addedKeys[k]; n != nil {
		return n
	}
	if found := g.queryNodes(`tree_nodes WHERE key = ?`, k[:]); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (g *graph) edges(n *node) []*edge {
	if !n.hasEdges {
		n.hasEdges = true
		g.query(func(rows *sql.Rows) (err error) {
			e := new(edge)
			e.child, err = g.scanNode(rows, &e.move, &e.repertoire)
			if err == nil {
				n.edges = append(n.edges, e)
			}
			return err
		}, `SELECT `+nodeColumns+`, move, repertoire FROM tree_edges JOIN tree_nodes ON id = child WHERE parent = ?`, n.id)
	}
	return n.edges
}

func (g *graph) parents(n *node) []*node {
	if !n.hasParents {
		n.hasParents = true
		n.parents = g.queryNodes(`tree_edges JOIN tree_nodes ON id = parent WHERE child = ?`, n.id)
	}
	return n.parents
}

// add gives a new node its ID. A tree's first node is its root.
func (g *graph) add(k key, n *node) *node {
	if g.nextID == 0 {
		g.nextID = rootID(g.tree)
		g.query(func(rows *sql.Rows) error { return rows.Scan(&g.nextID) },
			`SELECT id + 1 FROM tree_nodes WHERE id >= ? AND id < ? ORDER BY id DESC LIMIT 1`, rootID(g.tree), rootID(g.tree+1))
	}
	n.id, n.value, n.costs = g.nextID, unknown, [planCount]int{never, never, never, never}
	n.hasEdges, n.hasParents = true, true
	g.nextID++
	g.nodes[n.id], g.addedKeys[k] = n, n
	return n
}

func (g *graph) addEdge(parent *node, move string, child *node) *edge {
	e := &edge{move: move, child: child}
	parent.edges, child.parents = append(g.edges(parent), e), append(g.parents(child), parent)
	g.changedEdges[e] = parent
	return e
}

// touch marks a node for the next write.
func (g *graph) touch(n *node) { g.changedNodes[n] = true }

// write puts the changes into a transaction. Call committed once that has succeeded.
// The graph's source must be the database, or that same transaction.
func (g *graph) write(tx *sql.Tx) error {
	err := g.err
	bound := map[string]*sql.Stmt{}
	exec := func(query string, args ...any) {
		if err == nil && bound[query] == nil {
			bound[query], err = g.statement(query)
			if err == nil && g.source != source(tx) {
				bound[query] = tx.Stmt(bound[query])
			}
		}
		if err == nil {
			_, err = bound[query].Exec(args...)
		}
	}
	byID := func(a, b key) int { return cmp.Compare(g.addedKeys[a].id, g.addedKeys[b].id) }
	for _, k := range slices.SortedFunc(maps.Keys(g.addedKeys), byID) {
		n := g.addedKeys[k]
		exec(`INSERT INTO tree_nodes (`+nodeColumns+`, key) VALUES (`+changingValues+`, ?, ?, ?, ?, ?)`, append(n.fields(), k[:])...)
		delete(g.changedNodes, n)
	}
	for n := range g.changedNodes {
		fields := n.fields()
		exec(`UPDATE tree_nodes SET (`+changingColumns+`) = (`+changingValues+`) WHERE id = ?`, fields[:len(fields)-3]...)
	}
	// In the order of the table, so that a large import does not jump about in the file.
	byParent := func(a, b *edge) int { return cmp.Compare(g.changedEdges[a].id, g.changedEdges[b].id) }
	for _, e := range slices.SortedFunc(maps.Keys(g.changedEdges), byParent) {
		parent := g.changedEdges[e]
		exec(`REPLACE INTO tree_edges (parent, move, child, repertoire) VALUES (?, ?, ?, ?)`, parent.id, e.move, e.child.id, e.repertoire)
	}
	return err
}

// committed forgets the changes, and trims the cache.
func (g *graph) committed() {
	g.addedKeys, g.changedNodes, g.changedEdges = map[key]*node{}, map[*node]bool{}, map[*edge]*node{}
	g.trim()
}

// trim empties a cache that is full. There must be no unwritten change, and whoever
// changes nodes must then look them up again by their IDs.
func (g *graph) trim() {
	if len(g.nodes) >= cacheNodes {
		g.empty()
	}
}

func (g *graph) empty() {
	for _, n := range g.nodes { // so that a node that is still held does not hold all the others
		n.edges, n.parents, n.hasEdges, n.hasParents = nil, nil, false, false
	}
	g.nodes = map[int64]*node{}
}
