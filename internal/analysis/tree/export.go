package tree

import (
	"bufio"
	"container/heap"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"brethren/internal/api"
	"brethren/internal/chess/epd"
	"brethren/internal/game/variants"
)

// exporter writes out the part of a tree at or below one position.
type exporter struct {
	*header
	graph *graph
	top   cursor
	plan  plan
	out   *bufio.Writer // which keeps its first error for Flush
}

// ExportTree implements api.Trees.
func (t *Trees) ExportTree(ctx context.Context, name string, moves []string, format api.TreeFormat, to io.Writer) error {
	_, err := view(ctx, t.db, name, func(h *header, g *graph) (none struct{}, err error) {
		top, err := g.follow(h.rules, moves)
		switch {
		case err != nil:
			return none, err
		case top.node == nil:
			return none, api.Invalidf("the tree %s does not have the position after those moves", name)
		}
		x := &exporter{h, g, top, plans[h.Settings.Side], bufio.NewWriter(to)}
		switch {
		case format == api.PGN:
			err = x.writePGN(moves)
		case format != api.EPD && format != api.Polyglot:
			err = api.Invalidf("a tree's format is pgn, epd or bin (a Polyglot book), not %.40q", format)
		case !h.rules.isChess():
			err = api.Invalidf("EPD and Polyglot books are only for chess: export this tree as PGN")
		case format == api.EPD:
			err = x.walk(x.writeRecord)
		default:
			err = x.writePolyglot()
		}
		if err == nil && g.err == nil {
			err = x.out.Flush()
		}
		return none, err
	})
	return err
}

// walk visits each position once, by the cheapest line that leads to it, and gives
// the ID of the position before it on that line. Cheaper lines come first.
func (x *exporter) walk(visit func(n *node, parent int64) error) error {
	g, visited := x.graph, map[int64]bool{}
	for queue := (frontier{{id: x.top.node.id}}); len(queue) > 0 && g.err == nil; g.trim() {
		s := heap.Pop(&queue).(step)
		if visited[s.id] {
			continue
		}
		visited[s.id] = true
		n := g.node(s.id)
		if err := visit(n, s.parent); err != nil {
			return err
		}
		for _, e := range g.edges(n) {
			cost := plyCost
			if move := n.edgeValue(e); e.repertoire || n.state == searched && move.known() {
				cost = x.plan.moveCost(n, move, e.repertoire)
			}
			if !visited[e.child.id] {
				heap.Push(&queue, step{id: e.child.id, parent: n.id, total: s.total + cost})
			}
		}
	}
	return g.err
}

// choices lists a node's moves, best first, but with the repertoire's before the
// others where its owner is to move.
func (x *exporter) choices(n *node) []choice {
	var first, others []choice
	for _, c := range x.graph.choices(n) {
		if x.plan.owns(n) && c.edge != nil && c.edge.repertoire {
			first = append(first, c)
		} else {
			others = append(others, c)
		}
	}
	return slices.Concat(first, others)
}

// writeRecord writes a searched position as a line of EPD, with its best move and backed-up score.
func (x *exporter) writeRecord(n *node, _ int64) error {
	choices := x.graph.choices(n)
	if n.state != searched || len(choices) == 0 {
		return nil
	}
	board, err := x.rules.open(n.fen)
	if err != nil {
		return err
	}
	_, san := notate(board, x.graph.pv(n, choices[0]))
	record := epd.Record{Position: n.fen}
	record.Set("bm", san[:min(len(san), 1)]...)
	// EPD gives a mate in so many plies as 32767 less the plies.
	centipawns := int(n.value.score)
	if score := variants.Score(n.value.score); score.Mate && score.Value > 0 {
		centipawns = 32767 - (2*score.Value - 1)
	} else if score.Mate {
		centipawns = -32767 - 2*score.Value
	}
	record.Set("ce", strconv.Itoa(centipawns))
	record.Set("pv", san...)
	record.Set("c0", x.credit())
	_, err = x.out.WriteString(record.String() + "\n")
	return err
}

// credit names the engines that the scores come from.
func (x *exporter) credit() string {
	return api.Printable(strings.Join(x.Engines, ", "))
}
