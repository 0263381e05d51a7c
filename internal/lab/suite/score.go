package suite

import (
	"context"
	"fmt"
	"slices"

	"brethren/internal/api"
	"brethren/internal/chess"
)

// The verdicts on a mate score, where the problem gives the best known mate.
const (
	BestMate    = "best"
	LongerMate  = "longer"
	ShorterMate = "shorter"
	FalseMate   = "false" // for the wrong side
)

// Verdict is a search's result and whether it solves its problem.
type Verdict struct {
	api.Report
	Line      int    `json:"line"`
	Name      string `json:"name,omitempty"`
	Wanted    string `json:"wanted"`
	Solved    bool   `json:"solved"`
	Points    int    `json:"points,omitempty"`
	MaxPoints int    `json:"max_points,omitempty"`
	Mate      string `json:"mate,omitempty"`
	// BadPV marks a mate score whose line does not mate in as many moves.
	BadPV bool `json:"bad_pv,omitempty"`
}

// Summary adds up the verdicts.
type Summary struct {
	Type      string `json:"type"`
	Engine    string `json:"engine"`
	Positions int    `json:"positions"`
	Solved    int    `json:"solved"`
	Points    int    `json:"points,omitempty"`
	MaxPoints int    `json:"max_points,omitempty"`
	Mates     Mates  `json:"mates,omitzero"`
	Nodes     uint64 `json:"nodes"`
	TimeMS    int64  `json:"time_ms"`
}

// Mates counts the verdicts on mates.
type Mates struct {
	Positions int `json:"positions"`
	Found     int `json:"found"` // for the right side, of any length
	Best      int `json:"best"`
	Shorter   int `json:"shorter"`
	False     int `json:"false"`
	BadPVs    int `json:"bad_pvs"`
}

// Run has the solver search each problem in turn. When the context ends, it
// returns the summary so far, without the search that was cut short.
func Run(ctx context.Context, problems []Problem, solver Solver, limits api.Limits, each func(Verdict)) (Summary, error) {
	summary := Summary{Type: "summary", Engine: solver.Name()}
	for i := range problems {
		problem := &problems[i]
		report, err := solver.Solve(ctx, problem.Position, limits)
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return summary, fmt.Errorf("line %d: %w", problem.Line, err)
		}
		verdict := problem.judge(report)
		summary.add(problem, verdict)
		each(verdict)
	}
	return summary, nil
}

func (p *Problem) judge(report api.Report) Verdict {
	v := Verdict{Report: report, Line: p.Line, Name: p.ID, Wanted: p.Wanted()}
	for _, points := range p.points {
		v.MaxPoints = max(v.MaxPoints, points)
	}
	if len(report.Lines) == 0 {
		return v
	}
	line := report.Lines[0]
	move, err := p.Position.ParseMove(line.Move)
	if err != nil {
		return v
	}
	if line.Score.Mate {
		v.Mate = compareMates(line.Score.Value, p.mate)
		v.BadPV = !endsInMate(p.Position, line)
	}
	v.Points = p.points[move]
	v.Solved = (p.best == nil || slices.Contains(p.best, move)) && !slices.Contains(p.avoid, move) &&
		(p.mate == 0 || v.Mate == BestMate)
	return v
}

func compareMates(claimed, known int) string {
	switch {
	case known == 0:
		return ""
	case claimed*known <= 0:
		return FalseMate
	case claimed == known:
		return BestMate
	case claimed*claimed < known*known:
		return ShorterMate
	}
	return LongerMate
}

// endsInMate reports whether a line is legal and mates in as many moves as its score says.
func endsInMate(position chess.Position, line api.Line) bool {
	for _, text := range line.PV {
		move, err := position.ParseMove(text)
		if err != nil {
			return false
		}
		position = position.Play(move)
	}
	plies := max(2*line.Score.Value-1, -2*line.Score.Value)
	return len(line.PV) == plies && position.Mated()
}

func (s *Summary) add(problem *Problem, v Verdict) {
	count := func(total *int, condition bool) {
		if condition {
			*total++
		}
	}
	s.Positions++
	s.Points += v.Points
	s.MaxPoints += v.MaxPoints
	s.Nodes += v.Nodes
	s.TimeMS += v.TimeMS
	count(&s.Solved, v.Solved)
	count(&s.Mates.Positions, problem.mate != 0)
	count(&s.Mates.Found, v.Mate != "" && v.Mate != FalseMate)
	count(&s.Mates.Best, v.Mate == BestMate)
	count(&s.Mates.Shorter, v.Mate == ShorterMate)
	count(&s.Mates.False, v.Mate == FalseMate)
	count(&s.Mates.BadPVs, v.BadPV)
}
