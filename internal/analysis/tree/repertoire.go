package tree

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/chess/pgn"
)

// maxWarnings bounds what a growth says of a repertoire's faults.
const maxWarnings = 20

// chapter is a game of a repertoire, with the position that it starts from.
type chapter struct {
	*pgn.Game
	start chess.Position
}

// chapters yields the games of a PGN text, or the reason why one cannot be read.
func chapters(text string, chess960 bool) iter.Seq2[chapter, error] {
	return func(yield func(chapter, error) bool) {
		for reader := pgn.NewReader(strings.NewReader(text)); ; {
			game, err := reader.Next()
			if errors.Is(err, io.EOF) {
				return
			}
			if err == nil && game.Empty() {
				continue
			}
			var steps []pgn.Step
			if err == nil {
				steps, err = game.Replay(chess960)
			}
			c := chapter{Game: game}
			if err == nil {
				c.start = steps[0].Position
			}
			if !yield(c, err) || game == nil {
				return
			}
		}
	}
}

// repertoireRoot chooses a new tree's root: the start of chess if a game begins
// there, and otherwise the first game's position. It fails if no game can be read.
func repertoireRoot(text string, chess960 bool) (api.Position, error) {
	var root api.Position
	var fault error
	for c, err := range chapters(text, chess960) {
		switch {
		case err != nil && fault == nil:
			fault = err
		case err != nil:
		case c.start.FEN() == chess.StartFEN:
			return api.Position{FEN: chess.StartFEN, Chess960: c.start.Chess960()}, nil
		case root.FEN == "":
			root = api.Position{FEN: c.start.FEN(), Chess960: c.start.Chess960()}
		}
	}
	switch {
	case root.FEN != "":
		return root, nil
	case fault != nil:
		return root, api.Invalidf("the repertoire has no game that can be read: %.300w", fault)
	}
	return root, api.Invalidf("the repertoire has no game")
}

// importer adds a repertoire's lines to a tree. A fault costs only the rest of its line.
type importer struct {
	graph    *graph
	rules    rules
	changed  []*node
	warnings []string
	faults   int
}

// addRepertoire calls save after each game, and returns warnings about what it left out.
func (g *graph) addRepertoire(r rules, text string, save func() error) (warnings []string, err error) {
	im := importer{graph: g, rules: r}
	var outside []chapter // a later game may lead to their starts
	attached := false
	add := func(c chapter) (added bool) {
		added = err == nil && im.addGame(c)
		if added {
			attached, err = true, save()
		}
		return added
	}
	for c, fault := range chapters(text, r.Chess960) {
		if fault != nil {
			im.warn(fmt.Errorf("%w; the game is left out", fault))
		} else if !add(c) && err == nil {
			outside = append(outside, c)
		}
	}
	for left := 0; left != len(outside); {
		left = len(outside)
		outside = slices.DeleteFunc(outside, add)
	}
	if err == nil && !attached {
		err = api.Invalidf("no game of the repertoire starts from a position of this tree, whose root is %s", g.root().fen)
	}
	for _, c := range outside {
		im.warn(fmt.Errorf("line %d: the game starts from a position that is not in the tree, and is left out", c.Line))
	}
	if im.faults > maxWarnings {
		im.warnings = append(im.warnings, fmt.Sprintf("and %d more", im.faults-maxWarnings))
	}
	return im.warnings, err
}

func (im *importer) warn(fault error) {
	im.faults++
	if im.faults <= maxWarnings {
		im.warnings = append(im.warnings, fmt.Sprintf("%.400s", api.Printable(fault.Error())))
	}
}

// addGame reports false if the tree lacks the game's start.
func (im *importer) addGame(c chapter) bool {
	g := im.graph
	board, err := im.rules.open(c.start.FEN())
	if err != nil || c.start.Chess960() && !im.rules.Chess960 {
		return false
	}
	start := g.find(g.keyOf(im.rules.describe(board)))
	if start == nil {
		return false
	}
	for _, warning := range c.Warnings {
		im.warn(warning)
	}
	start.request()
	im.changed = append(im.changed[:0], start)
	im.addLine(cursor{g, im.rules, board, start}, c.Moves)
	g.backUp(im.changed...)
	return true
}

func (im *importer) addLine(at cursor, moves []pgn.Move) {
	for _, written := range moves {
		next, err := im.addMove(at, &written)
		for _, variation := range written.Variations {
			im.addLine(at, variation.Moves)
		}
		if err != nil {
			im.warn(fmt.Errorf("line %d: %w; the rest of that variation is left out", written.Line, err))
			return
		}
		at = next
	}
}

func (im *importer) addMove(at cursor, written *pgn.Move) (cursor, error) {
	if written.Text == pgn.Null {
		return at, errors.New("a tree has no null moves")
	}
	move, err := at.board.ParseMove(written.Text)
	if err != nil {
		return at, err
	}
	next, err := at.extend(move)
	im.changed = append(im.changed, next.node)
	if e := im.graph.edge(at.node, at.board.Coordinates(move)); err == nil && !e.repertoire && !markedBad(written) {
		e.repertoire, at.node.inRepertoire = true, true
		im.graph.changedEdges[e] = at.node
	}
	return next, err
}

// markedBad reports a move that its author shows only as a mistake: ? or ??.
func markedBad(move *pgn.Move) bool {
	const mistake, blunder = 2, 4
	return move.Suffix == "?" || move.Suffix == "??" || slices.Contains(move.NAGs, mistake) || slices.Contains(move.NAGs, blunder)
}
