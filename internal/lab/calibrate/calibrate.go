package calibrate

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"gonum.org/v1/gonum/optimize"

	"brethren/internal/chess/pgn"
	"brethren/internal/chess/wdl"
	"brethren/internal/lab/match"
)

const (
	// maxScore leaves out decided positions, which say nothing of the curve's middle.
	maxScore = 500
	minGames = 20
)

// observation is an engine's score, and the game's result for the same side.
type observation struct {
	centipawns int
	material   int
	result     int // -1, 0 or 1
}

// Observations counts scored moves by score, material and result.
type Observations struct {
	Games, Moves int
	counts       map[observation]int
}

// Read adds the games of a PGN file whose comments start with the mover's score, as in "+0.31/12".
// Forfeited and unfinished games are left out.
func (e *Observations) Read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for reader := pgn.NewReader(file); ; {
		g, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = e.addGame(g)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
}

func (e *Observations) addGame(g *pgn.Game) error {
	forWhite, finished := map[string]int{"1-0": 1, "1/2-1/2": 0, "0-1": -1}[g.Result]
	if how := strings.ToLower(g.Tag("Termination")); !finished || how != "" && how != "normal" && how != "adjudication" {
		return nil
	}
	steps, err := g.Replay(false)
	if err == nil && len(g.Warnings) > 0 {
		err = g.Warnings[0] // a damaged game would distort the fit
	}
	if err != nil {
		return err
	}
	before := e.Moves
	for i := range g.Moves {
		score, scored := match.ScoreOf(&g.Moves[i])
		if position := &steps[i].Position; scored && math.Abs(score) <= maxScore {
			e.add(observation{int(math.Round(score)), wdl.Material(position.FEN()), forWhite * (1 - 2*int(position.Side()))})
		}
	}
	if e.Moves > before {
		e.Games++
	}
	return nil
}

func (e *Observations) add(o observation) {
	if e.counts == nil {
		e.counts = map[observation]int{}
	}
	e.counts[o]++
	e.Moves++
}

// Fit returns the maximum-likelihood model.
func (e *Observations) Fit() (wdl.Model, error) {
	if e.Games < minGames {
		return wdl.Model{}, fmt.Errorf("a fit needs %d games with scores as brethren-lab match writes them, and there are %d", minGames, e.Games)
	}
	// The search is over logarithms, which keeps every parameter positive.
	model := func(x []float64) wdl.Model {
		return wdl.Model{
			Ending:  wdl.Curve{Even: 100 * math.Exp(x[0]), Spread: 50 * math.Exp(x[1])},
			Opening: wdl.Curve{Even: 100 * math.Exp(x[2]), Spread: 50 * math.Exp(x[3])},
		}
	}
	problem := optimize.Problem{Func: func(x []float64) float64 { return e.loss(model(x)) }}
	settings := &optimize.Settings{Converger: &optimize.FunctionConverge{Absolute: 1e-7, Iterations: 30}}
	result, err := optimize.Minimize(problem, make([]float64, 4), settings, &optimize.NelderMead{SimplexSize: 0.3})
	if err != nil {
		return wdl.Model{}, fmt.Errorf("fitting the model: %w", err)
	}
	return model(result.X), nil
}

// loss is the mean negative log-likelihood.
func (e *Observations) loss(model wdl.Model) (total float64) {
	for o, count := range e.counts {
		win, loss := model.Win(float64(o.centipawns), o.material), model.Win(-float64(o.centipawns), o.material)
		total -= float64(count) * math.Log(max([...]float64{loss, 1 - win - loss, win}[o.result+1], 1e-12))
	}
	return total / float64(e.Moves)
}
