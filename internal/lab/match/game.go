package match

import (
	"context"
	"errors"
	"fmt"
	"time"

	"brethren/internal/chess"
	"brethren/internal/chess/pgn"
	"brethren/internal/engines/uciclient"
)

// Termination is how a game ended, in the words of PGN's tag.
type Termination string

const (
	Normal      Termination = "normal"
	Adjudicated Termination = "adjudication"
	TimeLoss    Termination = "time forfeit"
	IllegalMove Termination = "rules infraction"
	Crash       Termination = "abandoned"
)

const (
	whiteWins = "1-0"
	blackWins = "0-1"
	drawn     = "1/2-1/2"

	// hangAllowance is how long an engine may keep thinking after its time is up, before it is killed.
	hangAllowance = time.Second
	mateScore     = 1 << 20
)

// ending is a game's result, with its cause.
type ending struct {
	result string
	how    Termination
	detail string
}

func lossFor(side chess.Color, how Termination, detail string) *ending {
	return &ending{[2]string{blackWins, whiteWins}[side], how, fmt.Sprintf("%v %s", side, detail)}
}

// liveGame is one game in progress. Its arrays are indexed by colour.
type liveGame struct {
	config  *Config
	engines [2]*uciclient.Process
	limits  [2]Limits
	clocks  [2]time.Duration

	fen         string
	game        chess.Game
	coordinates []string
	moves       []pgn.Move

	// Consecutive plies that were scored as level, and as won (positive for White, negative for Black).
	levelPlies, wonPlies int
}

// play returns the game's end, or nil if the context ended first.
func (t *liveGame) play(ctx context.Context, start chess.Position) *ending {
	t.fen, t.game = start.FEN(), chess.Game{Position: start}
	for side, engine := range t.engines {
		t.clocks[side] = t.limits[side].Clock.Base
		if err := engine.NewGame(ctx); ctx.Err() != nil {
			return nil
		} else if err != nil {
			return lossFor(chess.Color(side), Crash, "crashed: "+err.Error())
		}
	}
	for {
		if end := t.judge(); end != nil {
			return end
		}
		side := t.game.Position.Side()
		answer, err := t.engines[side].Go(ctx, t.search(side))
		if ctx.Err() != nil {
			return nil
		}
		if end := t.take(side, answer, err); end != nil {
			return end
		}
	}
}

// allowance is the time in which a side must move, or zero if it has no limit.
func (t *liveGame) allowance(side chess.Color) time.Duration {
	switch limits := t.limits[side]; {
	case limits.Clock.Base > 0:
		return max(t.clocks[side]+t.config.Margin, 1)
	case limits.MoveTime > 0:
		return limits.MoveTime + t.config.Margin + hangAllowance
	}
	return t.config.MoveTimeout
}

func (t *liveGame) search(side chess.Color) uciclient.Search {
	limits := t.limits[side]
	search := uciclient.Search{FEN: t.fen, Moves: t.coordinates, Depth: limits.Depth, Nodes: limits.Nodes, MoveTime: limits.MoveTime}
	if allowance := t.allowance(side); allowance > 0 {
		search.Timeout = allowance + hangAllowance
	}
	if limits.Clock.Base == 0 {
		return search
	}
	clocks := t.clocks
	if t.limits[side.Other()].Clock.Base == 0 {
		clocks[side.Other()] = clocks[side]
	}
	search.Clocks = &uciclient.Clocks{
		White: clocks[chess.White], WhiteIncrement: t.limits[chess.White].Clock.Increment,
		Black: clocks[chess.Black], BlackIncrement: t.limits[chess.Black].Clock.Increment,
	}
	if period := limits.Clock.Moves; period > 0 {
		search.Clocks.MovesToGo = period - len(t.moves)/2%period
	}
	return search
}

// take plays an engine's move, or returns its forfeit. A time loss counts even against a bare king, so
// that faults are not hidden as draws.
func (t *liveGame) take(side chess.Color, answer uciclient.Result, err error) *ending {
	switch allowance := t.allowance(side); {
	case errors.Is(err, uciclient.ErrTimeout):
		return lossFor(side, TimeLoss, "hung and lost on time")
	case err != nil:
		return lossFor(side, Crash, "crashed: "+err.Error())
	case allowance > 0 && answer.Elapsed > allowance:
		return lossFor(side, TimeLoss, fmt.Sprintf("lost on time by %v", (answer.Elapsed-allowance).Round(time.Microsecond)))
	}
	position := &t.game.Position
	for _, move := range position.LegalMoves() {
		if position.Coordinates(move) != answer.BestMove {
			continue
		}
		control := t.limits[side].Clock
		t.clocks[side] = max(t.clocks[side]-answer.Elapsed, 0) + control.Increment
		if control.Moves > 0 && (len(t.moves)/2+1)%control.Moves == 0 {
			t.clocks[side] += control.Base
		}
		t.coordinates = append(t.coordinates, answer.BestMove)
		t.moves = append(t.moves, pgn.Move{Text: position.SAN(move), Comments: []string{comment(answer)}})
		t.count(side, answer.Lines)
		t.game.Play(move)
		return nil
	}
	return lossFor(side, IllegalMove, fmt.Sprintf("played the illegal move %.20q", answer.BestMove))
}

// count updates the streaks of level and winning scores that adjudication uses.
func (t *liveGame) count(side chess.Color, lines []uciclient.Info) {
	if len(lines) == 0 {
		t.levelPlies, t.wonPlies = 0, 0
		return
	}
	score := lines[0].Score
	if lines[0].IsMate {
		score = mateScore * min(max(score, -1), 1)
	}
	if side == chess.Black {
		score = -score
	}
	t.levelPlies++
	if max(score, -score) > t.config.DrawScore {
		t.levelPlies = 0
	}
	switch {
	case score >= t.config.ResignScore:
		t.wonPlies = max(t.wonPlies, 0) + 1
	case score <= -t.config.ResignScore:
		t.wonPlies = min(t.wonPlies, 0) - 1
	default:
		t.wonPlies = 0
	}
}

// judge ends the game by the rules or by adjudication, or returns nil.
func (t *liveGame) judge() *ending {
	rules, plies := &t.config.Adjudication, len(t.moves)
	switch end := t.game.Ending(); {
	case end == chess.Checkmate:
		return lossFor(t.game.Position.Side(), Normal, "is mated")
	case end != chess.Ongoing:
		return &ending{drawn, Normal, end.String()}
	case rules.ResignMoves > 0 && t.wonPlies >= 2*rules.ResignMoves:
		return lossFor(chess.Black, Adjudicated, "is lost by both engines' scores")
	case rules.ResignMoves > 0 && -t.wonPlies >= 2*rules.ResignMoves:
		return lossFor(chess.White, Adjudicated, "is lost by both engines' scores")
	case rules.DrawMoves > 0 && plies >= 2*rules.DrawAfter && t.levelPlies >= 2*rules.DrawMoves:
		return &ending{drawn, Adjudicated, "level by both engines' scores"}
	case rules.MaxMoves > 0 && plies >= 2*rules.MaxMoves:
		return &ending{drawn, Adjudicated, "the game is too long"}
	}
	return nil
}

// comment writes "+0.31/12 0.104s": the mover's score, the depth and the time.
func comment(answer uciclient.Result) string {
	elapsed := fmt.Sprintf("%.3fs", answer.Elapsed.Seconds())
	if len(answer.Lines) == 0 {
		return elapsed
	}
	switch line := answer.Lines[0]; {
	case !line.IsMate:
		return fmt.Sprintf("%+.2f/%d %s", float64(line.Score)/100, line.Depth, elapsed)
	case line.Score > 0:
		return fmt.Sprintf("+M%d/%d %s", line.Score, line.Depth, elapsed)
	default:
		return fmt.Sprintf("-M%d/%d %s", -line.Score, line.Depth, elapsed)
	}
}
