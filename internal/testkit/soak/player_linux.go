package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"brethren/internal/chess"
	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
	"brethren/internal/testkit/rig"
)

const (
	openingPlies = 4 // random ones
	longestGame  = 200
	// --max-nps does not slow the engine's local search. To keep the load low, the game pauses after a
	// local move for this many times as long as the move took.
	localPauseFactor = 4
)

// player is one UCI engine that plays both sides, on the clock, for the whole soak.
type player struct {
	soak      *soak
	desktop   *rig.Host
	engine    *uciclient.Process
	random    *rand.Rand
	onCluster atomic.Bool // as the engine last said
	turn      sync.Mutex  // held for each move; whoever else holds it stops the clocks
}

func newPlayer(ctx context.Context, s *soak) (p *player, err error) {
	p = &player{soak: s, random: rand.New(rand.NewPCG(s.Seed, 2))}
	p.onCluster.Store(true)
	p.desktop, err = s.cluster.Network.AddHost()
	if err != nil {
		return nil, err
	}
	p.engine, err = s.cluster.StartEngine(ctx, p.desktop, s.Log, "--hash", "4", "--shard", "4")
	return p, err
}

func (p *player) play(ctx context.Context) {
	for ctx.Err() == nil {
		if err := p.playGame(ctx); err != nil && ctx.Err() == nil {
			p.soak.fail("%v", err)
			return
		}
	}
}

// playGame fails only if the engine is gone.
func (p *player) playGame(ctx context.Context) error {
	board, err := chess.Replay(&game.Setup{FEN: chess.StartFEN})
	if err != nil {
		return err
	}
	var moves []string
	clocks := [2]time.Duration{p.soak.Clock, p.soak.Clock}
	for len(moves) < longestGame && board.Ending() == chess.Ongoing {
		legal := board.Position.LegalMoves()
		move := legal[p.random.IntN(len(legal))]
		if len(moves) >= openingPlies {
			result, err := p.search(ctx, moves, clocks)
			if err != nil || ctx.Err() != nil {
				return err
			}
			var ok bool
			move, ok = p.checkMove(&board.Position, result, &clocks[len(moves)%2])
			if !ok {
				break
			}
			if p.soak.MaxNPS > 0 && !p.onCluster.Load() {
				sleep(ctx, localPauseFactor*result.Elapsed)
			}
		}
		moves = append(moves, board.Position.Coordinates(move))
		board.Play(move)
	}
	p.soak.updateSummary(func(r *Summary) { r.Games++ })
	return nil
}

func (p *player) search(ctx context.Context, moves []string, clocks [2]time.Duration) (uciclient.Result, error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	increment := p.soak.Increment
	result, err := p.engine.Go(ctx, uciclient.Search{
		Moves: moves, Timeout: clocks[len(moves)%2] + recoveryLimit, OnInfo: p.onInfo,
		Clocks: &uciclient.Clocks{White: clocks[0], Black: clocks[1], WhiteIncrement: increment, BlackIncrement: increment},
	})
	if err != nil {
		err = fmt.Errorf("the engine, after %s: %w", strings.Join(moves, " "), err)
	}
	return result, err
}

func (p *player) onInfo(info uciclient.Info) {
	switch {
	case strings.Contains(info.Text, "searching locally"):
		if p.onCluster.Swap(false) {
			p.soak.logf("  the engine: %s", info.Text)
		}
	case strings.Contains(info.Text, "connected to the cluster"):
		p.onCluster.Store(true)
	}
}

// checkMove deducts the move's time from the clock, and reports whether it was legal and in time.
func (p *player) checkMove(position *chess.Position, result uciclient.Result, clock *time.Duration) (chess.Move, bool) {
	had := *clock
	*clock -= result.Elapsed
	move, err := position.ParseMove(result.BestMove)
	late := *clock < 0
	p.soak.updateSummary(func(r *Summary) {
		r.Moves++
		r.LeastClock = min(r.LeastClock, *clock)
		if !p.onCluster.Load() {
			r.LocalMoves++
		}
		if err != nil {
			r.IllegalMoves++
		}
		if late {
			r.TimeLosses++
		}
	})
	if err != nil {
		p.soak.fail("the illegal move %s in %s", result.BestMove, position.FEN())
	}
	if late {
		p.soak.fail("a loss on time: a move took %v of %v in %s", result.Elapsed, had, position.FEN())
	}
	*clock += p.soak.Increment
	return move, err == nil && !late
}
