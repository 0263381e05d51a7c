package variants

import (
	"cmp"
	"slices"
	"strings"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/shogi"
	"brethren/search"
)

// Game is one set of rules with its search. It may have several variants.
type Game struct {
	// Names are its built-in variants, and Aliases other names for the first.
	Names, Aliases []string
	// Definitions says that users can define more variants in a file.
	Definitions bool
	// Swindles says that its searcher is a job.Studier.
	Swindles bool

	// Middlegames makes benchmark positions, for a game that has no fixed list.
	Middlegames func(setup *game.Setup, count int, seed uint64) ([]string, error)

	// drawAt is how many times a position must stand in a game to be a draw.
	drawAt int
	// clock returns the plies since the last irreversible move, if a rule counts them.
	clock func(game.Position) int

	// complete fills in a set-up's defaults, given the variant's name.
	complete  func(setup *game.Setup, name string)
	open      func(*game.Setup) (game.Position, error)
	pieces    func(name string) (title string, pieces map[string]string, err error)
	newEngine func(search.Config) (job.Engine, error)
}

// Chess is the default variant's name.
const Chess = "chess"

// games lists every game, the default first.
var games = []*Game{
	{
		Names: []string{Chess}, Aliases: []string{"", "standard", "chess960"}, Swindles: true,
		drawAt: 3, clock: chess.FiftyMoveClock,
		complete: func(setup *game.Setup, name string) {
			setup.FEN, setup.Chess960 = cmp.Or(setup.FEN, chess.StartFEN), setup.Chess960 || name == "chess960"
		},
		open: chess.Open,
		pieces: func(string) (string, map[string]string, error) {
			return "Chess", map[string]string{"K": "King", "Q": "Queen", "R": "Rook", "B": "Bishop", "N": "Knight", "P": "Pawn"}, nil
		},
		newEngine: func(config search.Config) (job.Engine, error) { return search.New(config) },
	},
	{
		Names: shogi.Names(), Definitions: true, Middlegames: shogi.Middlegames, drawAt: 2,
		complete: func(setup *game.Setup, name string) { setup.Variant, setup.Chess960 = name, false },
		open:     shogi.Open,
		pieces: func(name string) (string, map[string]string, error) {
			layout, err := shogi.Describe(&game.Setup{Variant: name})
			return layout.Name, layout.Pieces, err
		},
		newEngine: func(search.Config) (job.Engine, error) { return shogi.NewEngine(), nil },
	},
}

// Names lists the built-in variants, chess first.
func Names() (names []string) {
	for _, g := range games {
		names = append(names, g.Names...)
	}
	return names
}

// Find returns the game that reads a definition if there is one, else the game with this variant.
func Find(name, definition string) (*Game, error) {
	lower := strings.ToLower(name)
	for _, g := range games {
		named := slices.Contains(g.Names, lower) || slices.Contains(g.Aliases, lower)
		if definition == "" && named || definition != "" && g.Definitions {
			return g, nil
		}
	}
	return nil, api.Invalidf("unknown variant %.60q: the built-in ones are %s", name, strings.Join(Names(), ", "))
}

// IsChess reports whether a position is one of chess or Chess960. PGN, EPD, the
// win/draw/loss model and other UCI engines know no other game.
func IsChess(position api.Position) bool {
	g, _ := Find(position.Variant, position.Definition) // an unknown variant is not chess
	return g == games[0]
}

// Pieces names a built-in variant's pieces, by their codes in its FEN.
func Pieces(name string) (title string, pieces map[string]string, err error) {
	g, err := Find(name, "")
	if err != nil {
		return "", nil, err
	}
	return g.pieces(name)
}
