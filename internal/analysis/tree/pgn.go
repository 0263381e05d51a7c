package tree

import (
	"fmt"
	"slices"
	"strings"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/chess/pgn"
	"brethren/internal/game"
	"brethren/internal/game/variants"
)

// pgnWriter streams a tree as one game with variations, since a large tree would
// not fit in memory as a pgn.Game.
type pgnWriter struct {
	*exporter
	// parents has the position under which each one's moves are written, by ID.
	// Other lines that reach it end there.
	parents map[int64]int64
	words   pgn.Wrapper
}

// writePGN starts from the root, and plays the given moves before the first branch.
func (x *exporter) writePGN(moves []string) error {
	w := &pgnWriter{exporter: x, parents: map[int64]int64{}, words: pgn.Wrapper{To: x.out}}
	root, err := x.graph.start(x.rules)
	if err == nil {
		err = x.walk(func(n *node, parent int64) error {
			w.parents[n.id] = parent
			return nil
		})
	}
	if err != nil {
		return err
	}
	w.tags(root.node.fen)
	_, san := notate(root.board, moves)
	if len(san) > 0 {
		for _, word := range strings.Fields(api.Numbered(san, root.board.MoveNumber(), root.board.WhiteToMove())) {
			w.words.Word(word)
		}
	}
	err = w.line(x.top.board, x.top.node.id)
	w.words.Word("*")
	w.write("\n\n")
	return err
}

func (w *pgnWriter) tags(fen string) {
	g := pgn.Game{Tags: []pgn.Tag{{Name: "Event", Value: w.name}}}
	for _, tag := range [][2]string{
		{"Site", "?"}, {"Date", "????.??.??"}, {"Round", "?"}, {"White", "?"}, {"Black", "?"}, {"Result", "*"}, {"Annotator", w.credit()},
	} {
		g.SetTag(tag[0], tag[1])
	}
	if w.rules.Chess960 {
		g.SetTag("Variant", "Chess960")
	} else if !w.rules.isChess() {
		g.SetTag("Variant", api.Printable(w.rules.Variant))
	}
	if fen != chess.StartFEN || w.rules.Chess960 {
		g.SetTag("SetUp", "1")
		g.SetTag("FEN", fen)
	}
	tags, _, _ := strings.Cut(g.String(), "\n\n")
	w.write(tags + "\n\n")
}

// line writes the moves below a position: the first as the main line, the others as variations.
func (w *pgnWriter) line(board game.Position, id int64) error {
	for id != 0 && w.graph.err == nil {
		w.graph.trim()
		choices := w.choices(w.graph.node(id))
		// The best move that is not expanded matters only if it is the best of all.
		if i := slices.IndexFunc(choices, func(c choice) bool { return c.edge == nil }); i > 0 && choices[i].value != w.graph.node(id).value {
			choices = slices.Delete(choices, i, i+1)
		}
		if len(choices) == 0 {
			break
		}
		mainBoard, mainID, err := w.move(board, id, choices[0])
		if err != nil {
			return err
		}
		for _, c := range choices[1:] {
			w.words.Word("(")
			next, nextID, err := w.move(board, id, c)
			if err == nil {
				err = w.line(next, nextID)
			}
			if err != nil {
				return err
			}
			w.words.Word(")")
		}
		board, id = mainBoard, mainID
	}
	return w.graph.err
}

// move writes a move with its score from White's side. It returns the position
// after it, and that position's ID if its moves are to be written here, else 0.
func (w *pgnWriter) move(board game.Position, id int64, c choice) (game.Position, int64, error) {
	move, err := board.ParseMove(c.move)
	if err != nil {
		return nil, 0, fmt.Errorf("the tree is damaged at %s: %w", board.FEN(), err)
	}
	w.words.Word(api.Numbered([]string{board.SAN(move)}, board.MoveNumber(), board.WhiteToMove()))
	var comment []string
	if after := (-c.value.score).ToTable(1); c.value.known() && after != game.MatedIn(0) {
		comment = append(comment, "[%eval "+variants.Score(after).EvalText(!board.WhiteToMove())+"]")
	}
	var next int64
	switch {
	case c.edge == nil:
	case w.parents[c.edge.child.id] == id:
		next = c.edge.child.id
	default:
		comment = append(comment, "transposes")
	}
	if len(comment) > 0 {
		w.words.Word("{ " + strings.Join(comment, " ") + " }")
	}
	return board.Play(move), next, nil
}

func (w *pgnWriter) write(text string) { _, _ = w.out.WriteString(text) } // Flush returns the error
