package datagen

import (
	"math/rand/v2"

	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/lab/samples"
	"brethren/internal/lab/teacher"
)

const (
	walkPlies = 260 // in a walk's main line, those that were taken back included
	// A walk goes back to its last level position, with a chance of one in takeBackOdds for each
	// ply that it spends in a lopsided one.
	level           game.Score = 130
	lopsided        game.Score = 250
	takeBackOdds               = 6
	takeBackChoices            = 10 // it goes on with the best of so many random moves
	// One walk in playOutOdds takes nothing back, so that won games are seen to their end.
	playOutOdds = 5
	// Endings are long and cheap, and would crowd out the rest. So each of their plies may end the walk.
	endingPieces   = 14
	endingStopOdds = 40
	// On average, one side line leaves a position of the main line for every piecesPerSideLine pieces.
	// Its moves are the best of a few random ones. Side lines are cheap, but they share much with their
	// game, and a network learns more from another game.
	piecesPerSideLine = 50
	sideLinePlies     = 5
	sideLineChoices   = 3
)

// walker makes one thread's samples when a teacher scores the positions. A score then costs less
// than a good move does, so it labels every quiet position of a game, and of side lines like those
// that a search looks at. The guide's moves are weak, and would decide most games early. So when a
// game turns lopsided, the walker takes the blunder back and plays on.
type walker struct {
	config  *Config
	random  *rand.Rand
	mover   mover
	teacher *teacher.Evaluator

	tag  uint8
	kept []samples.Sample
	line []chess.Position // the main line so far
	seen map[uint64]bool
}

// play returns one game's samples, which are valid until the next call.
func (w *walker) play() ([]samples.Sample, error) {
	w.tag, w.kept = uint8(w.random.Uint32()), w.kept[:0]
	clear(w.seen)
	g := chess.Game{Position: opening(w.random, w.config.Book)}
	w.mover.play(&g, 2+w.random.IntN(maxOpeningPly-1), openingNoise)
	w.line = append(w.line[:0], g.Position)
	noise, playOut, lastLevel := 8+w.random.IntN(30), w.random.IntN(playOutOdds) == 0, 0
	for range walkPlies {
		position := w.line[len(w.line)-1]
		pieces := position.Occupied().Count()
		if position.HalfMoves() >= stalePlies || position.InsufficientMaterial() || pieces <= endingPieces && w.random.IntN(endingStopOdds) == 0 {
			break
		}
		moves := w.mover.shortlist(&position, 1, noise)
		over := len(moves) == 0
		if !over {
			move := moves[0]
			w.line = append(w.line, position.Play(move))
			score, labelled := w.label(&position, move)
			if !labelled {
				continue
			}
			for range (pieces + w.random.IntN(piecesPerSideLine)) / piecesPerSideLine {
				w.sideLine(position)
			}
			size := max(score, -score)
			if size <= level {
				lastLevel = len(w.line) - 2
			}
			over = size > lopsided && (!playOut || size > 2*decided) && w.random.IntN(takeBackOdds) == 0
		}
		if over && (playOut || lastLevel == 0) {
			break
		}
		if over {
			// The blunder often came before the teacher saw it.
			lastLevel = max(lastLevel-1-w.random.IntN(4), 0)
			w.line = append(w.line[:lastLevel+1], w.line[lastLevel].Play(w.mover.bestOfSome(&w.line[lastLevel], takeBackChoices)))
		}
	}
	return w.kept, nil
}

// sideLine labels the positions of a short line from a position that has a legal move.
func (w *walker) sideLine(position chess.Position) {
	move := w.mover.bestOfSome(&position, sideLineChoices)
	for range sideLinePlies {
		position.Make(move, &position)
		move = w.mover.bestOfSome(&position, sideLineChoices)
		if move == chess.NoMove {
			return
		}
		w.label(&position, move)
	}
}

// label scores and keeps a position, unless it is a check or its best move wins material.
func (w *walker) label(position *chess.Position, best chess.Move) (score game.Score, labelled bool) {
	if best.IsNoisy() && position.ExchangeAtLeast(best, 1) || position.InCheck() || position.InsufficientMaterial() {
		return 0, false
	}
	score = w.teacher.Evaluate(position)
	if max(score, -score) > maxLabel || w.seen[position.Key()] {
		return score, true
	}
	sample := samples.Of(position, int16(score), w.tag)
	// A walk has no result, so each sample is adjudicated by its own score.
	if score >= winning {
		sample.SetResult(samples.Win)
	} else if score <= -winning {
		sample.SetResult(samples.Loss)
	}
	w.kept, w.seen[position.Key()] = append(w.kept, sample), true
	return score, true
}
