package httpapi

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"brethren/internal/api"
	"brethren/internal/chess/pgn"
	"brethren/internal/game/variants"
	"brethren/internal/textfile"
)

// maxGameMoves bounds a game's moves, with those of its variations.
const maxGameMoves = 20_000

// gamesBody lists the games of a PGN text, and has one of them in full.
type gamesBody struct {
	Games []gameHeading `json:"games"`
	Game  gameTree      `json:"game"`
}

type gameHeading struct {
	White  string `json:"white"`
	Black  string `json:"black"`
	Event  string `json:"event"`
	Date   string `json:"date"`
	Result string `json:"result"`
}

type gameTree struct {
	Variant  string     `json:"variant"` // "" for chess
	Chess960 bool       `json:"chess960"`
	Tags     []gameTag  `json:"tags"`
	Result   string     `json:"result"`
	Nodes    []gameNode `json:"nodes"` // the start first; a move comes before its alternatives
	Warnings []string   `json:"warnings"`
}

type gameTag struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type gameNode struct {
	step
	Parent         int      `json:"parent"` // -1 for the start
	NAGs           []int    `json:"nags,omitempty"`
	CommentsBefore []string `json:"comments_before,omitempty"` // of a variation's first move
	Comments       []string `json:"comments,omitempty"`
}

// readGames gives a client with no rules of its own a PGN game as a tree of positions.
func readGames(w http.ResponseWriter, r *http.Request) error {
	wanted, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("game"), "1"))
	if err != nil || wanted < 1 {
		return api.Invalidf("game is a game's number in the text, from 1")
	}
	text, err := readBody(w, r, api.MaxFileBytes)
	if err != nil {
		return err
	}
	decoded, err := textfile.Open(bytes.NewReader(text), r.URL.Query().Get("encoding"))
	if err != nil {
		return api.Invalidf("%w", err)
	}
	var body gamesBody
	for reader := pgn.NewReader(decoded); ; {
		game, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if game == nil {
			return api.Invalidf("%w", err)
		} else if game.Empty() {
			continue
		}
		body.Games = append(body.Games, gameHeading{game.Tag("White"), game.Tag("Black"), game.Tag("Event"), game.Tag("Date"), game.Outcome()})
		if len(body.Games) == wanted {
			body.Game = treeOf(game, err)
		}
	}
	switch {
	case len(body.Games) == 0:
		return api.Invalidf("the text holds no game")
	case len(body.Games) < wanted:
		return api.Invalidf("the text has no game %d: its last is game %d", wanted, len(body.Games))
	}
	return answer(w, body, nil)
}

// treeOf keeps what is legal of a game, and warns of the rest. The tree has no
// nodes if its start position or its first move cannot be read, or its piece letters are not English.
func treeOf(game *pgn.Game, syntaxError error) gameTree {
	tree := gameTree{Tags: []gameTag{}, Result: game.Outcome(), Nodes: []gameNode{}, Warnings: []string{}}
	for _, tag := range game.Tags {
		tree.Tags = append(tree.Tags, gameTag{tag.Name, tag.Value})
	}
	if !utf8.ValidString(game.Text) {
		tree.Warnings = append(tree.Warnings, "the text is not UTF-8, so some letters are lost: name its encoding, such as windows-1252")
	}
	if syntaxError != nil {
		tree.Warnings = append(tree.Warnings, syntaxError.Error())
	}
	start, err := tree.start(game)
	for _, warning := range game.Warnings {
		tree.Warnings = append(tree.Warnings, warning.Error())
	}
	if err != nil {
		tree.Warnings = append(tree.Warnings, err.Error())
		return tree
	}
	tree.Nodes = append(tree.Nodes, gameNode{step: start.step, Parent: -1, Comments: game.Comments})
	tree.addLine(0, start, pgn.Variation{Moves: game.Moves})
	return tree
}

// start sets the tree's variant from the game's tags, and returns its first position.
// It also repairs a game of chess, as pgn.Game.Replay describes.
func (t *gameTree) start(game *pgn.Game) (*playedPosition, error) {
	position := api.Position{FEN: game.Tag("FEN"), Variant: strings.ToLower(game.Tag("Variant"))}
	if !variants.IsChess(position) && slices.Contains(variants.Names(), position.Variant) {
		_, board, err := variants.Read(position)
		if err != nil {
			return nil, fmt.Errorf("the FEN tag: %w", err)
		}
		t.Variant = position.Variant
		return newPlayedPosition(board, namedMove{}, nil), nil
	}
	steps, err := game.Replay(false)
	if err != nil {
		return nil, err
	}
	t.Chess960 = steps[0].Position.Chess960()
	return newPlayedPosition(steps[0].Position.Public(), namedMove{}, nil), nil
}

// addLine adds a line of moves below a node. From a move that cannot be added on, as
// in large shogi, which Replay has not checked, the line becomes a comment.
func (t *gameTree) addLine(parent int, from *playedPosition, line pgn.Variation) {
	for i, move := range line.Moves {
		next, err := from.play(move.Text)
		if err == nil && len(t.Nodes) > maxGameMoves {
			err = fmt.Errorf("the game has more than %d moves", maxGameMoves)
		}
		if err != nil {
			t.Warnings = append(t.Warnings, err.Error())
			line.Moves = line.Moves[i:]
			break
		}
		node := len(t.Nodes)
		t.Nodes = append(t.Nodes, gameNode{next.step, parent, nagsOf(move), line.Comments, slices.Clone(move.Comments)})
		line.Comments = nil
		for _, variation := range move.Variations {
			t.addLine(parent, from, variation)
			t.Nodes[node].Comments = append(t.Nodes[node].Comments, variation.After...)
		}
		parent, from = node, next
		if i == len(line.Moves)-1 {
			return
		}
	}
	if rest := textOf(line); rest != "" {
		t.Nodes[parent].Comments = append(t.Nodes[parent].Comments, rest)
	}
}

// textOf writes a line, with its comments and variations, as plain words.
func textOf(line pgn.Variation) string {
	words := slices.Clone(line.Comments)
	for _, move := range line.Moves {
		words = append(append(words, move.Text+move.Suffix), move.Comments...)
		for _, variation := range move.Variations {
			words = append(append(words, "("+textOf(variation)+")"), variation.After...)
		}
	}
	return strings.Join(words, " ")
}

// nagsOf gives a suffix such as ?! as its standard number too.
func nagsOf(move pgn.Move) []int {
	if i := slices.Index([]string{"!", "?", "!!", "??", "!?", "?!"}, move.Suffix); i >= 0 {
		return append([]int{i + 1}, move.NAGs...)
	}
	return move.NAGs
}
