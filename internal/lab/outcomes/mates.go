package outcomes

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"brethren/internal/chess"
	"brethren/internal/chess/epd"
	"brethren/internal/chess/recognize"
	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
	"brethren/search"
)

// BasicMates are the materials that must mate a bare king without tablebases.
var BasicMates = []string{"KQvK", "KRvK", "KBBvK", "KBNvK"}

// MopUp is the result for one material.
type MopUp struct {
	Moves  []int    // of each game that ended in mate
	Failed []string // the positions of the others
}

// MateBareKing plays random won positions of a material against a defender.
func MateBareKing(ctx context.Context, name string, games int, limits game.Limits, defender Peer) (result MopUp, err error) {
	attacker, err := newOwn(search.Config{}, limits)
	if err != nil {
		return result, err
	}
	defer attacker.Close()
	rng := rand.New(rand.NewPCG(4, 5))
	for range games {
		start := quiet(name, rng)
		for recognize.Probe(&start).Score <= game.Draw {
			start = quiet(name, rng)
		}
		points, plies, err := playOut(ctx, start, attacker, defender, nil)
		switch {
		case err != nil:
			return result, err
		case points == 1:
			result.Moves = append(result.Moves, (plies+1)/2)
		default:
			result.Failed = append(result.Failed, start.FEN())
		}
	}
	return result, nil
}

// MateCount is how an engine did on a suite of known mates.
type MateCount struct {
	Positions int
	Found     int      // a mate for the right side
	Best      int      // as short as the best known
	Faults    []string // each a position, and what was wrong
}

// CountMates searches each record that has "bm #N", and checks every mate that
// the engine reports on the way.
func CountMates(ctx context.Context, engine Peer, records []epd.Record) (count MateCount, err error) {
	for _, record := range records {
		known, err := strconv.Atoi(strings.TrimPrefix(record.Value("bm"), "#"))
		if err != nil {
			return count, fmt.Errorf("line %d has no \"bm #N\"", record.Line)
		}
		root, err := chess.ParseFEN(record.FEN(), false)
		if err != nil {
			return count, fmt.Errorf("line %d: %w", record.Line, err)
		}
		var fault string
		request := engine.Limits
		request.FEN, request.OnInfo = root.FEN(), func(info uciclient.Info) { fault = cmp.Or(fault, faultOf(root, info, known)) }
		if err := engine.NewGame(ctx); err != nil {
			return count, err
		}
		result, err := engine.Go(ctx, request)
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			return count, err
		}
		count.Positions++
		if fault != "" {
			count.Faults = append(count.Faults, root.FEN()+": "+fault)
		}
		if len(result.Lines) > 0 && result.Lines[0].IsMate && result.Lines[0].Score*known > 0 {
			count.Found++
			if result.Lines[0].Score == known {
				count.Best++
			}
		}
	}
	return count, nil
}

// faultOf says what is wrong with a reported mate, or returns "". A bound proves a mate only as a
// lower bound on a win or an upper bound on a loss, and need not have a complete line.
func faultOf(pos chess.Position, info uciclient.Info, known int) string {
	moves := info.Score
	switch {
	case !info.IsMate || moves > 0 && info.UpperBound || moves < 0 && info.LowerBound:
		return ""
	case moves*known <= 0:
		return fmt.Sprintf("mate %d is false", moves)
	case moves*moves < known*known:
		return fmt.Sprintf("mate %d is shorter than %d", moves, known)
	case info.LowerBound || info.UpperBound:
		return ""
	}
	for _, text := range info.PV {
		move, err := pos.ParseMove(text)
		if err != nil {
			return fmt.Sprintf("the line of mate %d is illegal at %s", moves, text)
		}
		pos = pos.Play(move)
	}
	if len(info.PV) != max(2*moves-1, -2*moves) || !pos.InCheck() || pos.HasMoves() {
		return fmt.Sprintf("the line of mate %d, at depth %d, does not end in that mate", moves, info.Depth)
	}
	return ""
}
