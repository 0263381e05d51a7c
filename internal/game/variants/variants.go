package variants

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/shogi"
	"brethren/internal/textfile"
)

// Chess is the default variant's name.
const Chess = "chess"

// Names lists the built-in variants, chess first.
func Names() []string { return append([]string{Chess}, shogi.Names()...) }

// IsChess reports whether a position is one of chess or Chess960.
func IsChess(position api.Position) bool {
	return position.Definition == "" && isChessName(position.Variant)
}

func isChessName(name string) bool {
	return slices.Contains([]string{"", Chess, "standard", "chess960"}, strings.ToLower(name))
}

func isChess(setup *game.Setup) bool { return setup.Definition == "" && isChessName(setup.Variant) }

// Open returns the position after a set-up's moves.
func Open(setup *game.Setup) (game.Position, error) {
	if isChess(setup) {
		return chess.Open(setup)
	}
	return shogi.Open(setup)
}

// Resolve reads what a user on this machine gave as a variant: a name, or the
// path of a definition. Nothing from the network may reach it.
func Resolve(nameOrPath string) (name, definition string, err error) {
	name = strings.ToLower(nameOrPath)
	if isChessName(name) || slices.Contains(Names(), name) {
		return name, "", nil
	}
	if _, err := os.Stat(nameOrPath); err != nil && !strings.ContainsAny(nameOrPath, `./\`) {
		return "", "", unknownVariant(nameOrPath)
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

func unknownVariant(name string) error {
	return api.Invalidf("unknown variant %.60q: the built-in ones are %s", name, strings.Join(Names(), ", "))
}

// Read checks a position and its moves. It returns them as a search takes them,
// and the position that they lead to.
func Read(position api.Position) (game.Setup, game.Position, error) { return Replay(position, nil) }

// Replay is Read that shows visit each move, with the position before it.
func Replay(position api.Position, visit func(game.Position, game.Move)) (game.Setup, game.Position, error) {
	setup, err := setupOf(position)
	if err != nil {
		return setup, nil, err
	}
	board, err := Open(&setup)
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

func setupOf(position api.Position) (game.Setup, error) {
	setup := game.Setup{FEN: strings.TrimSpace(position.FEN), Definition: position.Definition}
	if setup.FEN == "startpos" {
		setup.FEN = ""
	}
	name := strings.ToLower(position.Variant)
	switch {
	case len(position.FEN) > api.MaxFENBytes:
		return setup, api.Invalidf("the FEN is longer than %d bytes", api.MaxFENBytes)
	case len(position.Moves) > api.MaxMoves:
		return setup, api.Invalidf("the game has more than %d moves", api.MaxMoves)
	case len(position.Definition) > api.MaxDefinitionBytes:
		return setup, api.Invalidf("the variant's definition is longer than %d bytes", api.MaxDefinitionBytes)
	case position.Definition != "":
	case isChessName(name):
		setup.Chess960 = position.Chess960 || name == "chess960"
		if setup.FEN == "" {
			setup.FEN = chess.StartFEN
		}
	case slices.Contains(Names(), name):
		setup.Variant = name
	default:
		return setup, unknownVariant(position.Variant)
	}
	return setup, nil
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

// Pieces names a built-in variant's pieces, by their codes in its FEN.
func Pieces(name string) (title string, pieces map[string]string, err error) {
	if isChessName(name) {
		return "Chess", map[string]string{"K": "King", "Q": "Queen", "R": "Rook", "B": "Bishop", "N": "Knight", "P": "Pawn"}, nil
	}
	layout, err := shogi.Describe(&game.Setup{Variant: name})
	return layout.Name, layout.Pieces, err
}

// maxPerftDepth is far beyond what could finish.
const maxPerftDepth = 20

// CheckPerftDepth says whether Perft takes a depth.
func CheckPerftDepth(depth int) error {
	if depth < 0 || depth > maxPerftDepth {
		return api.Invalidf("a perft depth is from 0 to %d", maxPerftDepth)
	}
	return nil
}

// Perft counts the leaves at a depth, and gives each the count for each move.
func Perft(ctx context.Context, board game.Position, depth int, each func(move string, leaves uint64)) (total uint64, err error) {
	if depth == 0 {
		return 1, nil
	}
	for _, move := range board.Moves() {
		leaves := perft(ctx, board.Play(move), depth-1)
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		each(board.Coordinates(move), leaves)
		total += leaves
	}
	return total, nil
}

// perft hands the game subtrees that are small enough to wait for.
func perft(ctx context.Context, board game.Position, depth int) (leaves uint64) {
	const uninterrupted = 4
	if depth <= uninterrupted {
		return board.Perft(depth)
	}
	for _, move := range board.Moves() {
		if ctx.Err() == nil {
			leaves += perft(ctx, board.Play(move), depth-1)
		}
	}
	return leaves
}
