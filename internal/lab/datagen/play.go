package datagen

import (
	"math/rand/v2"
	"slices"

	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/lab/samples"
)

const (
	maxLabel       game.Score = 3000 // positions with larger scores are dropped
	decided        game.Score = 500  // from this score on, each search ends the game with probability ½
	winning        game.Score = 200  // an unfinished game counts as won from this score
	stalePlies                = 24   // this many plies without a capture or pawn move end a game
	openingNoise              = 120  // centipawns
	shortlistNoise            = 120
	maxOpeningPly             = 10
)

// player plays one thread's games.
type player struct {
	config   *Config
	random   *rand.Rand
	mover    mover
	labeller labeller

	tag   uint8
	kept  []samples.Sample
	sides []chess.Color // to move in each sample
	keys  []uint64
}

// play returns one game's samples, which are valid until the next call.
func (p *player) play() ([]samples.Sample, error) {
	p.tag, p.kept, p.sides, p.keys = uint8(p.random.Uint32()), p.kept[:0], p.sides[:0], p.keys[:0]
	g := chess.Game{Position: opening(p.random, p.config.Book)}
	p.mover.play(&g, 2+p.random.IntN(maxOpeningPly-1), openingNoise)
	noise := 10 + p.random.IntN(40)
	var whiteScore game.Score
	for g.Ending() == chess.Ongoing && g.Position.HalfMoves() < stalePlies {
		position := g.Position
		position.SetHalfMoves(0) // the network cannot see the clock, so the label must not
		best, err := p.searchAndKeep(&position)
		if err != nil {
			return nil, err
		}
		whiteScore = best.score
		if position.Side() == chess.Black {
			whiteScore = -whiteScore
		}
		if max(best.score, -best.score) >= decided && p.random.IntN(2) == 0 {
			break
		}
		g.Play(best.moves[0])
		p.mover.play(&g, p.config.Stride-1, noise)
	}
	p.setResults(&g, whiteScore)
	return p.kept, nil
}

// searchAndKeep has the labeller search a position, and returns the best line. A line's score is the
// evaluation of its last position, so that position is kept with it. The root is kept too, if all its
// moves were searched.
func (p *player) searchAndKeep(position *chess.Position) (line, error) {
	var moves []chess.Move
	if p.config.Shortlist {
		moves = p.mover.shortlist(position, p.config.Lines, shortlistNoise)
	}
	lines, err := p.labeller.label(position, moves)
	if err != nil {
		return line{}, err
	}
	if moves == nil && lines[0].exact && !lines[0].moves[0].IsNoisy() {
		p.keep(position, lines[0].score)
	}
	for _, line := range lines {
		leaf, score := *position, line.score
		for _, move := range line.moves {
			leaf.Make(move, &leaf)
			score = -score
		}
		if line.exact {
			p.keep(&leaf, score)
		}
	}
	return lines[0], nil
}

func (p *player) keep(position *chess.Position, score game.Score) {
	if max(score, -score) > maxLabel || !quiet(position) || slices.Contains(p.keys, position.Key()) {
		return
	}
	p.kept = append(p.kept, samples.Of(position, int16(score), p.tag))
	p.sides, p.keys = append(p.sides, position.Side()), append(p.keys, position.Key())
}

// quiet reports that the side to move is not in check, and cannot win more than
// a pawn at once. Whether a loose pawn is poisoned is left to the labeller.
func quiet(position *chess.Position) bool {
	if position.InCheck() {
		return false
	}
	var list chess.MoveList
	position.AddNoisy(&list)

	return !slices.ContainsFunc(list.Slice(), func(move chess.Move) bool {
		return position.ExchangeAtLeast(move, chess.Pawn.Value()*3/2)
	})
}

// setResults gives the samples their game's result: by the rules if the game ended, else by its last
// score.
func (p *player) setResults(g *chess.Game, whiteScore game.Score) {
	winner := chess.White
	switch ending := g.Ending(); {
	case ending == chess.Checkmate:
		winner = g.Position.Side().Other()
	case ending != chess.Ongoing || max(whiteScore, -whiteScore) < winning:
		return
	case whiteScore < 0:
		winner = chess.Black
	}
	for i, side := range p.sides {
		if side == winner {
			p.kept[i].SetResult(samples.Win)
		} else {
			p.kept[i].SetResult(samples.Loss)
		}
	}
}
