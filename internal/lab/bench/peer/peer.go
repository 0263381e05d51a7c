package peer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"brethren/internal/chess"
	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
	"brethren/internal/lab/bench"
	"brethren/internal/lab/estimate"
	"brethren/search"
)

// Plan is what to compare.
type Plan struct {
	Peer      uciclient.Config
	Positions []string // FENs
	Rounds    int      // the positions are split among them; each gives one sample of speed
	Depth     int
	OnRound   func(done int) // may be nil
}

// Figure is one measure of both engines. Ratio is ours over the peer's, pair by pair.
type Figure struct{ Ours, Peer, Ratio estimate.Estimate }

func figure(ours, peer []float64) Figure {
	ratios := make([]float64, len(ours))
	for i := range ratios {
		ratios[i] = ours[i] / peer[i]
	}
	return Figure{estimate.Of(ours), estimate.Of(peer), estimate.Of(ratios)}
}

// Comparison is a comparison's result.
type Comparison struct {
	Peer  string // what it calls itself
	Speed Figure // millions of nodes, or of leaves, a processor second
	EBF   Figure // of searches only, as bench.Growth defines it
}

// side is how one engine searches a position, and its measurements so far.
type side struct {
	count  func(peer *uciclient.Process, fen string) (uint64, error)
	speeds []float64
}

// Searches compares one-thread searches to the plan's depth, each from an empty table.
func Searches(ctx context.Context, config search.Config, plan Plan) (Comparison, error) {
	if plan.Depth < 2 || plan.Depth > int(game.MaxDepth) {
		return Comparison{}, fmt.Errorf("the depth must be from 2 to %d", game.MaxDepth)
	}
	runner, err := bench.NewRunner(config, bench.HashMB)
	if err != nil {
		return Comparison{}, err
	}
	defer runner.Close()
	var ourGrowth, peerGrowth []float64
	ours := side{count: func(_ *uciclient.Process, fen string) (uint64, error) {
		result, err := runner.Search(fen, game.Depth(plan.Depth))
		ourGrowth = append(ourGrowth, result.Growth)
		return result.Nodes, err
	}}
	theirs := side{count: func(peer *uciclient.Process, fen string) (uint64, error) {
		nodes, err := searchPeer(ctx, peer, fen, plan.Depth)
		if err != nil {
			return 0, err
		}
		peerGrowth = append(peerGrowth, bench.Growth(nodes))
		return nodes[len(nodes)-1], nil
	}}
	report, err := plan.run(ctx, &ours, &theirs)
	if err == nil {
		report.EBF = figure(ourGrowth, peerGrowth)
	}
	return report, err
}

// searchPeer returns the peer's nodes at the end of each iteration.
func searchPeer(ctx context.Context, peer *uciclient.Process, fen string, depth int) ([]uint64, error) {
	nodes := make([]uint64, depth)
	_, err := peer.Go(ctx, uciclient.Search{FEN: fen, Depth: depth, OnInfo: func(info uciclient.Info) {
		if info.Depth >= 1 && info.Depth <= depth && info.Nodes > 0 {
			nodes[info.Depth-1] = info.Nodes
		}
	}})
	err = errors.Join(err, ctx.Err())
	if err == nil && bench.Growth(nodes) == 0 {
		err = fmt.Errorf("%s did not report the nodes of its last iterations", peer.Name())
	}
	return nodes, err
}

// Perfts compares leaf counts, which must agree, with a peer that knows "go perft".
func Perfts(ctx context.Context, plan Plan) (Comparison, error) {
	if plan.Depth < 1 {
		return Comparison{}, errors.New("the depth must be at least 1")
	}
	leaves := map[string]uint64{}
	ours := side{count: func(_ *uciclient.Process, fen string) (uint64, error) {
		pos, err := chess.ParseFEN(fen, false)
		if err == nil {
			leaves[fen] = pos.Perft(plan.Depth)
		}
		return leaves[fen], err
	}}
	theirs := side{count: func(peer *uciclient.Process, fen string) (uint64, error) {
		count, err := perftPeer(ctx, peer, fen, plan.Depth)
		if err == nil && count != leaves[fen] {
			err = fmt.Errorf("%s counts %d leaves, and Brethren %d, in %s", peer.Name(), count, leaves[fen], fen)
		}
		return count, err
	}}
	return plan.run(ctx, &ours, &theirs)
}

func perftPeer(ctx context.Context, peer *uciclient.Process, fen string, depth int) (count uint64, err error) {
	if err := peer.Send("position fen " + fen); err != nil {
		return 0, err
	}
	answered := false
	err = peer.Exchange(ctx, "go perft "+strconv.Itoa(depth), func(line string) bool {
		var total string
		total, answered = strings.CutPrefix(line, "Nodes searched:")
		if answered {
			count, _ = strconv.ParseUint(strings.TrimSpace(total), 10, 64)
		}
		return answered || strings.HasPrefix(line, "info depth")
	})
	if err == nil && !answered {
		err = fmt.Errorf("%s does not support go perft", peer.Name())
	}
	return count, err
}

// run takes the two sides through each round's positions in turn.
func (p *Plan) run(ctx context.Context, ours, theirs *side) (report Comparison, err error) {
	if p.Rounds < 2 || p.Rounds > len(p.Positions) {
		return report, fmt.Errorf("the rounds must be from 2 to %d", len(p.Positions))
	}
	for round := range p.Rounds {
		var fens []string
		for i := round; i < len(p.Positions); i += p.Rounds {
			fens = append(fens, p.Positions[i])
		}
		if err := ours.timeHere(ctx, fens); err != nil {
			return report, err
		}
		report.Peer, err = theirs.timePeer(ctx, p.Peer, fens)
		if err != nil {
			return report, fmt.Errorf("running %s: %w", p.Peer.Path, err)
		}
		if p.OnRound != nil {
			p.OnRound(round + 1)
		}
	}
	report.Speed = figure(ours.speeds, theirs.speeds)
	return report, nil
}

func (s *side) note(nodes uint64, spent time.Duration) {
	s.speeds = append(s.speeds, float64(nodes)/max(spent, time.Microsecond).Seconds()/1e6)
}

func (s *side) timeHere(ctx context.Context, fens []string) error {
	before, err := cpuTime()
	var total uint64
	for _, fen := range fens {
		nodes, failure := s.count(nil, fen)
		err = errors.Join(err, failure, ctx.Err())
		if err != nil {
			return err
		}
		total += nodes
	}
	after, err := cpuTime()
	s.note(total, after-before)
	return err
}

// timePeer times the peer, without its start-up and hash table clearing: it subtracts the time of a
// second process that does only those.
func (s *side) timePeer(ctx context.Context, config uciclient.Config, fens []string) (name string, err error) {
	var total uint64
	busy, err := session(ctx, config, fens, func(peer *uciclient.Process, fen string) error {
		nodes, err := s.count(peer, fen)
		name, total = peer.Name(), total+nodes
		return err
	})
	if err != nil {
		return "", err
	}
	idle, err := session(ctx, config, fens, func(*uciclient.Process, string) error { return nil })
	s.note(total, busy-idle)
	return name, err
}

// session starts the peer, visits each position in a new game, and returns its processor time.
func session(ctx context.Context, config uciclient.Config, fens []string, visit func(*uciclient.Process, string) error) (time.Duration, error) {
	config.Options = slices.Insert(slices.Clone(config.Options), 0, uciclient.Option{Name: "Hash", Value: strconv.Itoa(bench.HashMB)})
	peer, err := uciclient.Start(ctx, config)
	if err != nil {
		return 0, err
	}
	for _, fen := range fens {
		if err == nil {
			err = peer.NewGame(ctx)
		}
		if err == nil {
			err = visit(peer, fen)
		}
	}
	peer.Close()
	return peer.CPUTime(), err
}
