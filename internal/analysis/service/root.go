package service

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/swindle"
	"brethren/internal/game/variants"
)

// root is a request in the game's own terms.
type root struct {
	setup    game.Setup
	board    game.Position
	fen      string
	moves    []game.Move // to search; none where the game is over
	narrowed bool        // to fewer than the legal moves
	mode     swindle.Mode
	mistakes swindle.Mistakes
	warnings []string
}

func readRoot(request *api.Request) (*root, error) {
	setup, board, err := variants.Read(request.Position)
	if err != nil {
		return nil, err
	}
	r := &root{setup: setup, board: board, fen: board.FEN()}
	if err := checkNumbers(request); err != nil {
		return nil, err
	}
	r.mode, err = swindle.ParseMode(request.Swindle)
	if err == nil {
		r.mistakes, err = swindle.ParseMistakes(request.Mistakes)
	}
	switch {
	case err != nil:
		return nil, api.Invalidf("%.200w", err)
	case request.Trace && (r.mode != swindle.Off || request.Detach):
		return nil, api.Invalidf("a trace is of an ordinary search, not of a swindle or a detached one")
	case r.mode != swindle.Off && !variants.IsChess(request.Position):
		return nil, api.Invalidf("swindles work only in chess")
	}
	r.setup.Contempt = game.Score(request.Contempt)
	if request.Playing && !board.WhiteToMove() {
		r.setup.Contempt = -r.setup.Contempt
	}
	r.setup.IgnoreFiftyMoves = request.IgnoreFiftyMoves
	r.setup.TablebaseDepth = depthOf(request.TablebaseDepth)
	r.chooseMoves(request.SearchMoves, request.Exclude)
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

func depthOf(plies int) game.Depth { return game.Depth(min(max(plies, 0), int(game.MaxDepth))) }

// chooseMoves warns of moves that are not legal. With none left, it takes all.
func (r *root) chooseMoves(only, excluded []string) {
	legal := r.board.Moves()
	if len(legal) == 0 {
		return
	}
	wanted, unwanted := r.parseMoves("searchmoves", only), r.parseMoves("exclude", excluded)
	r.moves = slices.DeleteFunc(slices.Clone(legal), func(move game.Move) bool {
		return len(wanted) > 0 && !wanted[move] || unwanted[move]
	})
	if len(r.moves) == 0 {
		r.moves = legal
		r.warnings = append(r.warnings, "exclude leaves no move, so all are searched")
	}
	r.narrowed = len(r.moves) < len(legal)
}

func (r *root) parseMoves(field string, texts []string) map[game.Move]bool {
	moves := map[game.Move]bool{}
	var illegal []string
	for _, text := range texts {
		if move, err := r.board.ParseMove(text); err == nil {
			moves[move] = true
		} else {
			illegal = append(illegal, text)
		}
	}
	if len(illegal) > 0 {
		r.warnings = append(r.warnings, fmt.Sprintf("%s: ignoring illegal moves: %.200s", field, api.Printable(strings.Join(illegal, " "))))
	}
	return moves
}

// limitsOf gives a search with no limit the default time. What a search that
// continues has spent comes off, down to the least limit that there is.
func (r *root) limitsOf(request *api.Request, spent *api.Report) game.Limits {
	limits := game.Limits{
		Depth: depthOf(request.Depth), Mate: min(request.Mate, game.MaxPly/2), Infinite: request.Infinite, Ponder: request.Ponder,
	}
	timeMS := request.TimeMS
	if request.None() {
		timeMS = api.DefaultTimeMS
	}
	if timeMS != 0 {
		limits.Time = max(api.Duration(timeMS)-api.Duration(spent.TimeMS), api.Duration(1))
	}
	if request.Nodes > 0 {
		limits.Nodes = request.Nodes - min(spent.Nodes, request.Nodes-1)
	}
	if clock := request.Clock; clock != nil {
		remaining, increment := clock.Of(r.board.WhiteToMove())
		limits.Clock = &game.Clock{
			Remaining: api.Duration(remaining) - api.Duration(spent.TimeMS), Increment: api.Duration(max(increment, 0)),
			MovesToGo: max(clock.MovesToGo, 0), Overhead: api.Duration(max(clock.OverheadMS, 0)),
		}
	}
	return limits
}

func priorityOf(request *api.Request) (api.Priority, error) {
	fallback := api.Interactive
	if request.Clock != nil {
		fallback = api.Game
	} else if request.Detach || request.Whole {
		fallback = api.Background
	}
	priority := cmp.Or(request.Priority, fallback)
	if _, ok := priorities[priority]; !ok {
		return "", api.Invalidf("a priority is background, interactive or game, not %.40q", priority)
	}
	return priority, nil
}

// progressOf reads an earlier report, trusting none of it. It is nil unless the
// report's best move is one of those to search.
func (r *root) progressOf(report *api.Report) *game.Progress {
	if report == nil || report.Depth < 1 || len(report.Lines) == 0 {
		return nil
	}
	progress := &game.Progress{Depth: depthOf(report.Depth)}
	for _, line := range report.Lines[:min(len(report.Lines), len(r.moves))] {
		pv := r.parsePV(line.PV)
		if len(pv) == 0 || !slices.Contains(r.moves, pv[0]) || slices.Contains(progress.Order, pv[0]) {
			break
		}
		progress.Lines = append(progress.Lines, game.Line{Score: variants.GameScore(line.Score), Bound: game.Exact, PV: pv})
		progress.Order = append(progress.Order, pv[0])
	}
	if len(progress.Lines) == 0 {
		return nil
	}
	for _, move := range r.moves {
		if !slices.Contains(progress.Order[:len(progress.Lines)], move) {
			progress.Order = append(progress.Order, move)
		}
	}
	return progress
}

// parsePV reads moves as far as they are legal.
func (r *root) parsePV(texts []string) (pv []game.Move) {
	board := r.board
	for _, text := range texts[:min(len(texts), game.MaxPly)] {
		move, err := board.ParseMove(text)
		if err != nil {
			break
		}
		pv, board = append(pv, move), board.Play(move)
	}
	return pv
}

// notation writes moves as far as they are legal, since they may come from a
// table, or from another machine.
func (r *root) notation(moves []game.Move) (coordinates, san []string) {
	coordinates, san = make([]string, 0, len(moves)), make([]string, 0, len(moves))
	board := r.board
	for _, move := range moves {
		if !slices.Contains(board.Moves(), move) {
			break
		}
		coordinates, san = append(coordinates, board.Coordinates(move)), append(san, board.SAN(move))
		board = board.Play(move)
	}
	return coordinates, san
}

var boundNames = map[game.Bound]string{game.Lower: "lower", game.Upper: "upper"}

// line reports false if not even the first move is legal.
func (r *root) line(line game.Line) (api.Line, bool) {
	pv, san := r.notation(line.PV)
	if len(pv) == 0 {
		return api.Line{}, false
	}
	return api.Line{Move: pv[0], Score: variants.Score(line.Score), Bound: boundNames[line.Bound], PV: pv, SAN: san}, true
}
