package scaling

import (
	"fmt"
	"strconv"
	"strings"

	"brethren/internal/api"
	"brethren/internal/chess/epd"
	"brethren/internal/game"
	"brethren/internal/game/variants"
	"brethren/internal/lab/bench"
	"brethren/internal/lab/scaling/trial"
	"brethren/internal/lab/suite"
	"brethren/internal/textfile"
)

// Positions returns the FENs that a user asked for: a number of built-in
// middlegames, or those of a file. Each is checked before any is searched.
func Positions(numberOrPath string, of api.Position) ([]string, error) {
	var fens []string
	g, err := variants.Find(of.Variant, of.Definition)
	if err != nil {
		return nil, err
	}
	count, err := strconv.Atoi(numberOrPath)
	switch {
	case err != nil:
		fens, err = readPositions(numberOrPath, variants.IsChess(of))
	case count < 1 || count > len(bench.Middlegames()):
		err = fmt.Errorf("there are from 1 to %d built-in positions: give a file for more", len(bench.Middlegames()))
	case g.Middlegames == nil:
		fens = bench.Middlegames()[:count]
	default:
		fens, err = g.Middlegames(&game.Setup{Variant: of.Variant, Definition: of.Definition}, count, 1)
	}
	if err != nil {
		return nil, api.Invalidf("%w", err)
	}
	if len(fens) == 0 {
		return nil, api.Invalidf("%s holds no positions", numberOrPath)
	}
	for i, fen := range fens {
		if err := trial.Check(api.Trial{FEN: fen, Chess960: of.Chess960, Variant: of.Variant, Definition: of.Definition, Depth: 1}); err != nil {
			return nil, api.Invalidf("position %d: %w", i+1, err)
		}
	}
	return fens, nil
}

// Problem is a position with the moves that solve it, in coordinates.
type Problem struct {
	FEN       string
	Solutions []string
}

// Problems returns the problems of a built-in suite, or of an EPD file.
func Problems(nameOrPath string, chess960 bool) ([]Problem, error) {
	read, err := suite.Load(nameOrPath, chess960)
	if err != nil {
		return nil, api.Invalidf("%w", err)
	}
	problems := make([]Problem, len(read))
	for i := range read {
		problems[i].FEN = read[i].Position.FEN()
		if problems[i].Solutions, err = read[i].Solutions(); err != nil {
			return nil, api.Invalidf("%s: %w", nameOrPath, err)
		}
	}
	return problems, nil
}

func readPositions(path string, isChess bool) (fens []string, err error) {
	if isChess {
		records, err := epd.ReadFile(path)
		for _, record := range records {
			fens = append(fens, record.FEN())
		}
		return fens, err
	}
	text, err := textfile.ReadFile(path)
	for line := range strings.Lines(text) {
		if fen, _, _ := strings.Cut(line, ";"); strings.TrimSpace(fen) != "" {
			fens = append(fens, strings.TrimSpace(fen))
		}
	}
	return fens, err
}
