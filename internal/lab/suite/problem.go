package suite

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"brethren/internal/chess"
	"brethren/internal/chess/epd"
)

// Problem is a test position with its solution.
type Problem struct {
	Line     int
	ID       string
	Position chess.Position

	best, avoid []chess.Move
	mate        int // the best known, in moves; negative when being mated
	points      map[chess.Move]int
}

// Read returns a suite's problems. Any bad line is an error, since a score over
// only some of them would mislead.
func Read(r io.Reader, chess960 bool) ([]Problem, error) {
	var problems []Problem
	for reader := epd.NewReader(r); ; {
		record, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF) && problems == nil:
			return nil, errors.New("it has no positions")
		case errors.Is(err, io.EOF):
			return problems, nil
		case err != nil:
			return nil, err
		}
		problem, err := newProblem(record, chess960)
		if err != nil {
			return nil, &epd.Error{Line: record.Line, Err: err}
		}
		problems = append(problems, problem)
	}
}

func newProblem(record epd.Record, chess960 bool) (Problem, error) {
	position, err := chess.ParseFEN(record.FEN(), chess960 || chess.ShowsChess960(record.FEN()))
	if err != nil {
		return Problem{}, err
	}
	p := Problem{Line: record.Line, ID: record.Value("id"), Position: position}
	p.best, err = p.readMoves("bm", record)
	if err != nil {
		return p, err
	}
	p.avoid, err = p.readMoves("am", record)
	if err != nil {
		return p, err
	}
	if moves := record.Value("dm"); moves != "" {
		if err := p.readMate(moves); err != nil {
			return p, fmt.Errorf("dm: %w", err)
		}
	}
	if p.best == nil && p.avoid == nil && p.mate == 0 {
		return p, errors.New("there is nothing to score: it has no bm, am or dm")
	}
	p.readPoints(record.Value("c0"))
	return p, nil
}

func (p *Problem) readMoves(code string, record epd.Record) (moves []chess.Move, err error) {
	for _, text := range record.Moves(code) {
		if distance, ok := strings.CutPrefix(text, "#"); ok && code == "bm" {
			err = p.readMate(distance)
		} else {
			var move chess.Move
			move, err = p.Position.ParseMove(text)
			moves = append(moves, move)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", code, err)
		}
	}
	return moves, nil
}

func (p *Problem) readMate(text string) (err error) {
	p.mate, err = strconv.Atoi(text)
	if err != nil || p.mate == 0 {
		return fmt.Errorf("%.20q is not a number of moves to mate", text)
	}
	return nil
}

var pointsEntry = regexp.MustCompile(`^\s*(\S+)=(\d{1,6})\s*$`)

// readPoints reads a comment of the form "f5=10, Bf2=3", and ignores any other.
func (p *Problem) readPoints(comment string) {
	points := map[chess.Move]int{}
	for entry := range strings.SplitSeq(comment, ",") {
		if match := pointsEntry.FindStringSubmatch(entry); match != nil {
			if move, err := p.Position.ParseMove(match[1]); err == nil {
				points[move], _ = strconv.Atoi(match[2]) // the pattern takes only numbers
			}
		}
	}
	if len(points) > 0 {
		p.points = points
	}
}

// Solutions returns the moves that bm and am allow, in coordinates.
func (p *Problem) Solutions() (solutions []string, err error) {
	for _, move := range p.Position.LegalMoves() {
		if (len(p.best) == 0 || slices.Contains(p.best, move)) && !slices.Contains(p.avoid, move) {
			solutions = append(solutions, p.Position.Coordinates(move))
		}
	}
	if len(p.best)+len(p.avoid) == 0 || len(solutions) == 0 {
		return nil, fmt.Errorf("line %d names no best move and no move to avoid, or leaves no move to play", p.Line)
	}
	return solutions, nil
}

// Wanted returns the solution as EPD operations.
func (p *Problem) Wanted() string {
	var words []string
	add := func(code string, moves []chess.Move) {
		if len(moves) > 0 {
			words = append(words, code)
		}
		for _, move := range moves {
			words = append(words, p.Position.SAN(move))
		}
	}
	add("bm", p.best)
	add("am", p.avoid)
	if p.mate != 0 {
		words = append(words, "dm", strconv.Itoa(p.mate))
	}
	return strings.Join(words, " ")
}
