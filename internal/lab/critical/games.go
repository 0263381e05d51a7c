package critical

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"brethren/internal/chess/epd"
	"brethren/internal/chess/pgn"
	"brethren/internal/lab/match"
)

const (
	// A move is a suspect if its player's score falls by suspectFall centipawns within suspectMoves moves.
	suspectFall, suspectMoves = 28, 3
	// decidedScore leaves out positions in which the move no longer matters.
	decidedScore = 250
	// gapPlies keeps two positions of a game from being about the same idea.
	gapPlies = 2
)

// Pick reads the games of a match from number first on, counted from 1. It calls each after every game, with
// that game's critical positions.
func (p *Picker) Pick(ctx context.Context, games io.Reader, first int, each func(number int, found []epd.Record) error) error {
	reader := pgn.NewReader(games)
	for number := 1; ; number++ {
		g, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if number < first {
			continue
		}
		var found []epd.Record
		if err == nil {
			found, err = p.pickFrom(ctx, g)
		}
		if err == nil {
			err = each(number, found)
		}
		if err != nil {
			return fmt.Errorf("game %d: %w", number, err)
		}
	}
}

func (p *Picker) pickFrom(ctx context.Context, g *pgn.Game) (found []epd.Record, err error) {
	steps, err := g.Replay(false)
	if err != nil {
		return nil, err
	}
	for ply := 0; ply+1 < len(steps); ply++ {
		if !isSuspect(g.Moves[ply:]) {
			continue
		}
		played, err := steps[ply].Position.ParseMove(steps[ply+1].Reached)
		if err != nil {
			return nil, err
		}
		record, err := p.examine(ctx, &steps[ply].Position, played)
		if err != nil {
			return nil, err
		}
		if record != nil {
			found, ply = append(found, *record), ply+gapPlies
		}
	}
	return found, nil
}

// isSuspect reports whether the game's own scores show that the first move may be a mistake.
// That costs no search, and most moves are not.
func isSuspect(moves []pgn.Move) bool {
	score, scored := match.ScoreOf(&moves[0])
	if !scored || math.Abs(score) > decidedScore {
		return false
	}
	for ply := 2; ply <= 2*suspectMoves && ply < len(moves); ply += 2 {
		if later, scored := match.ScoreOf(&moves[ply]); scored && later <= score-suspectFall {
			return true
		}
	}
	return false
}
