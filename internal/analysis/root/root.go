// Package root translates between a client's terms and the search's: it turns a
// request into a root position with its moves and limits, and lines back into
// notation.
package root

import (
	"fmt"
	"slices"
	"strings"

	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/swindle"
	"brethren/internal/game/variants"
	"brethren/internal/parallel/split"
)

// Root is a checked request, in the game's own terms.
type Root struct {
	Setup    game.Setup
	Board    game.Position
	FEN      string
	Moves    []game.Move // to search; none where the game is over
	Basis    Basis
	Swindle  swindle.Mode
	Mistakes swindle.Mistakes
	Ranking  split.Ranking // by the client's tablebases
	Warnings []string
}

// Read checks a request, and returns its root.
func Read(request *api.Request) (*Root, error) {
	var boards []game.Position
	setup, board, err := variants.Replay(request.Position, func(before game.Position, _ game.Move) { boards = append(boards, before) })
	if err != nil {
		return nil, err
	}
	r := &Root{Setup: setup, Board: board, FEN: board.FEN()}
	if err := checkNumbers(request); err != nil {
		return nil, err
	}
	g, _ := variants.Find(request.Variant, request.Definition) // the position has been read
	if err := r.readSwindle(request, g); err != nil {
		return nil, err
	}
	r.Setup.Contempt = game.Score(request.Contempt)
	if request.Playing && !board.WhiteToMove() {
		r.Setup.Contempt = -r.Setup.Contempt
	}
	r.Setup.IgnoreFiftyMoves = request.IgnoreFiftyMoves
	r.Setup.TablebaseDepth = depthOf(request.TablebaseDepth)
	r.chooseMoves(request.SearchMoves, request.Exclude)
	if err := r.readRanking(request.Ranking); err != nil {
		return nil, err
	}
	r.Basis = r.basis(g.History(append(boards, board)))
	return r, nil
}

func checkNumbers(request *api.Request) error {
	for name, value := range map[string]int{
		"depth": request.Depth, "mate": request.Mate, "multipv": request.MultiPV, "the probe depth": request.TablebaseDepth,
	} {
		if value < 0 {
			return api.Invalidf("%s cannot be negative", name)
		}
	}
	const mostRootMoves = 10_000
	switch {
	case request.Contempt < -api.MaxContempt || request.Contempt > api.MaxContempt:
		return api.Invalidf("contempt is from %d to %d centipawns", -api.MaxContempt, api.MaxContempt)
	case len(request.SearchMoves)+len(request.Exclude) > mostRootMoves:
		return api.Invalidf("searchmoves and exclude list more than %d moves", mostRootMoves)
	}
	return nil
}

func (r *Root) readSwindle(request *api.Request, g *variants.Game) (err error) {
	r.Swindle, err = swindle.ParseMode(request.Swindle)
	if err == nil {
		r.Mistakes, err = swindle.ParseMistakes(request.Mistakes)
	}
	switch {
	case err != nil:
		return api.Invalidf("%.200w", err)
	case request.Trace && (r.Swindle != swindle.Off || request.Detach):
		return api.Invalidf("a trace is of an ordinary search, not of a swindle or a detached one")
	case r.Swindle != swindle.Off && !g.Swindles:
		return api.Invalidf("swindles work only in chess")
	}
	return nil
}

func depthOf(plies int) game.Depth { return game.Depth(min(max(plies, 0), int(game.MaxDepth))) }

// chooseMoves applies searchmoves and exclude. If they leave no move, all are searched.
func (r *Root) chooseMoves(only, excluded []string) {
	legal := r.Board.Moves()
	if len(legal) == 0 {
		return
	}
	wanted, unwanted := r.parseMoves("searchmoves", only), r.parseMoves("exclude", excluded)
	r.Moves = slices.DeleteFunc(slices.Clone(legal), func(move game.Move) bool {
		return len(wanted) > 0 && !wanted[move] || unwanted[move]
	})
	if len(r.Moves) == 0 {
		r.Moves = legal
		r.Warnings = append(r.Warnings, "exclude leaves no move, so all are searched")
	}
}

// parseMoves skips illegal moves, with a warning.
func (r *Root) parseMoves(field string, texts []string) map[game.Move]bool {
	moves := map[game.Move]bool{}
	var illegal []string
	for _, text := range texts {
		if move, err := r.Board.ParseMove(text); err == nil {
			moves[move] = true
		} else {
			illegal = append(illegal, text)
		}
	}
	if len(illegal) > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s: ignoring illegal moves: %.200s", field, api.Printable(strings.Join(illegal, " "))))
	}
	return moves
}

// Limits returns the request's limits, or the default time if it has none. The
// time and nodes already spent are subtracted, leaving at least 1 ms and 1 node.
func (r *Root) Limits(request *api.Request, spentMS int64, spentNodes uint64) game.Limits {
	limits := game.Limits{
		Depth: depthOf(request.Depth), Mate: min(request.Mate, game.MaxPly/2), Infinite: request.Infinite, Ponder: request.Ponder,
	}
	timeMS := request.TimeMS
	if request.None() {
		timeMS = api.DefaultTimeMS
	}
	if timeMS != 0 {
		limits.Time = max(api.Duration(timeMS)-api.Duration(spentMS), api.Duration(1))
	}
	if request.Nodes > 0 {
		limits.Nodes = request.Nodes - min(spentNodes, request.Nodes-1)
	}
	if clock := request.Clock; clock != nil {
		remaining, increment := clock.Of(r.Board.WhiteToMove())
		limits.Clock = &game.Clock{
			Remaining: api.Duration(remaining) - api.Duration(spentMS), Increment: api.Duration(max(increment, 0)),
			MovesToGo: max(clock.MovesToGo, 0), Overhead: api.Duration(max(clock.OverheadMS, 0)),
		}
	}
	return limits
}
