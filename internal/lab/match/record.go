package match

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"brethren/internal/chess/pgn"
)

const event = "brethren-lab match"

// record converts a finished game to PGN. Its Round is PAIR.GAME, both from 1.
func (m *match) record(number int, t *liveGame, end *ending) *pgn.Game {
	g := &pgn.Game{Moves: t.moves, Result: end.result, Tags: []pgn.Tag{
		{Name: "Event", Value: event},
		{Name: "Site", Value: "?"},
		{Name: "Date", Value: time.Now().Format("2006.01.02")},
		{Name: "Round", Value: fmt.Sprintf("%d.%d", number/2+1, number%2+1)},
		{Name: "White", Value: m.names[number%2]},
		{Name: "Black", Value: m.names[1-number%2]},
		{Name: "Result", Value: end.result},
	}}
	if m.config.Chess960 {
		g.SetTag("Variant", "Chess960")
	}
	g.SetTag("SetUp", "1")
	g.SetTag("FEN", t.fen)
	if white, black := t.limits[0].Clock, t.limits[1].Clock; white == black {
		g.SetTag("TimeControl", white.String())
	} else {
		g.SetTag("WhiteTimeControl", white.String())
		g.SetTag("BlackTimeControl", black.String())
	}
	g.SetTag("PlyCount", strconv.Itoa(len(t.moves)))
	g.SetTag("Termination", string(end.how))
	if len(g.Moves) == 0 {
		g.Comments = []string{end.detail}
	} else {
		last := &g.Moves[len(g.Moves)-1]
		last.Comments = append(last.Comments, end.detail)
	}
	return g
}

// openPGN opens the match's file for appending, and counts its games if the
// match is resumed. Only Force overwrites games.
func (m *match) openPGN() (*os.File, error) {
	file, err := os.OpenFile(m.config.PGN, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	switch {
	case err != nil || info.Size() == 0:
	case m.config.Resume:
		err = m.recount(file)
	case m.config.Force:
		err = os.Truncate(m.config.PGN, 0)
	default:
		err = errors.New("it already holds games: add --resume to continue that match, name another file, or replace it with --force")
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", m.config.PGN, err)
	}
	return file, nil
}

// recount adds the games of an earlier run of the same match to the score.
func (m *match) recount(file io.Reader) error {
	for reader := pgn.NewReader(file); ; {
		g, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if g.Empty() {
			continue
		}
		number, err := m.identify(g)
		if err != nil {
			return fmt.Errorf("the game at line %d %w", g.Line, err)
		}
		m.score.add(number, g.Result, Termination(g.Tag("Termination")))
	}
}

func (m *match) identify(g *pgn.Game) (number int, err error) {
	var pair, half int
	if _, err := fmt.Sscanf(g.Tag("Round"), "%d.%d", &pair, &half); err != nil || g.Tag("Event") != event || pair < 1 || half < 1 || half > 2 {
		return 0, errors.New("is not from a match of this program")
	}
	number = 2*(pair-1) + half - 1
	start := m.openings.of(pair - 1)
	_, seen := m.score.halfPoints[number]
	switch {
	case g.Result != whiteWins && g.Result != blackWins && g.Result != drawn:
		return 0, errors.New("has no result: delete it to have it played again")
	case g.Tag("White") != m.names[number%2] || g.Tag("Black") != m.names[1-number%2]:
		return 0, fmt.Errorf("has other players than %q and %q, in that order", m.names[0], m.names[1])
	case g.Tag("FEN") != start.FEN():
		return 0, errors.New("has another opening: resume with the same book and seed")
	case seen:
		return 0, fmt.Errorf("repeats round %s", g.Tag("Round"))
	}
	return number, nil
}

// ScoreOf reads the mover's score in centipawns from a comment such as "+0.31/12". A mate has none.
func ScoreOf(move *pgn.Move) (centipawns float64, scored bool) {
	text, _, scored := strings.Cut(strings.Join(move.Comments, " "), "/")
	pawns, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return 100 * pawns, scored && err == nil
}
