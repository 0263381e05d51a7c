package book

import (
	"fmt"

	"brethren/internal/chess"
	"brethren/internal/chess/epd"
)

// Read returns a book's positions in order. Each has a legal move.
func Read(path string, chess960 bool) ([]chess.Position, error) {
	records, err := epd.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading the book: %w", err)
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("the book %s has no positions", path)
	}
	positions := make([]chess.Position, len(records))
	for i, record := range records {
		positions[i], err = chess.ParseFEN(record.FEN(), chess960)
		if err != nil {
			return nil, fmt.Errorf("the book %s, line %d: %w", path, record.Line, err)
		}
		if !positions[i].HasMoves() {
			return nil, fmt.Errorf("the book %s, line %d: the game is already over", path, record.Line)
		}
	}
	return positions, nil
}
