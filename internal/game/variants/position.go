package variants

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/textfile"
)

// Resolve reads a variant that a local user gave: a name, or the path of a
// definition file. Never call it with text from the network, as it opens files.
func Resolve(nameOrPath string) (name, definition string, err error) {
	_, unknown := Find(nameOrPath, "")
	if unknown == nil {
		return strings.ToLower(nameOrPath), "", nil
	}
	if _, err := os.Stat(nameOrPath); err != nil && !strings.ContainsAny(nameOrPath, `./\`) {
		return "", "", unknown
	}
	definition, err = textfile.ReadFile(nameOrPath)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err == nil && strings.TrimSpace(definition) == "" {
		err = errors.New("it is empty")
	}
	name = filepath.Base(nameOrPath)
	if err == nil {
		_, _, err = Read(api.Position{Variant: name, Definition: definition})
	}
	if err != nil {
		return "", "", api.Invalidf("variant file %s: %w", nameOrPath, err)
	}
	return name, definition, nil
}

// Read checks a position and its moves. It returns them as a search takes them,
// and the position that they lead to.
func Read(position api.Position) (game.Setup, game.Position, error) { return Replay(position, nil) }

// Replay is like Read, and also calls visit with each move and the position before it.
func Replay(position api.Position, visit func(game.Position, game.Move)) (game.Setup, game.Position, error) {
	g, setup, err := setupOf(position)
	if err != nil {
		return setup, nil, err
	}
	board, err := g.open(&setup)
	if err != nil {
		return setup, nil, api.Invalidf("%w", err)
	}
	for i, text := range position.Moves {
		move, err := board.ParseMove(text)
		if err != nil {
			return setup, nil, api.Invalidf("move %d of the list: %.300w", i+1, err)
		}
		if visit != nil {
			visit(board, move)
		}
		setup.Moves, board = append(setup.Moves, move), board.Play(move)
	}
	return setup, board, nil
}

func setupOf(position api.Position) (*Game, game.Setup, error) {
	setup := game.Setup{FEN: strings.TrimSpace(position.FEN), Definition: position.Definition, Chess960: position.Chess960}
	if setup.FEN == "startpos" {
		setup.FEN = ""
	}
	g, err := Find(position.Variant, position.Definition)
	switch {
	case len(position.FEN) > api.MaxFENBytes:
		err = api.Invalidf("the FEN is longer than %d bytes", api.MaxFENBytes)
	case len(position.Moves) > api.MaxMoves:
		err = api.Invalidf("the game has more than %d moves", api.MaxMoves)
	case len(position.Definition) > api.MaxDefinitionBytes:
		err = api.Invalidf("the variant's definition is longer than %d bytes", api.MaxDefinitionBytes)
	case position.Definition != "":
		g.complete(&setup, "") // the file's name is only a label
	case err == nil:
		g.complete(&setup, strings.ToLower(position.Variant))
	}
	return g, setup, err
}

// Outcome names the end of a game that is over, and is "" otherwise.
func Outcome(board game.Position) string {
	switch {
	case len(board.Moves()) > 0:
		return ""
	case board.Lost():
		return api.Checkmate
	}
	return api.Stalemate
}
