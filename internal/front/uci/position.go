package uci

import (
	"errors"
	"path/filepath"
	"time"

	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/variants"
)

var errNoPosition = errors.New("the last position was rejected: send another")

func (s *session) setPosition(text string) error {
	fen, moves, err := parsePosition(text)
	s.position, s.rejected = api.Position{FEN: fen, Moves: moves}, err != nil
	if err == nil {
		_, _, err = s.board()
		s.rejected = err != nil
	}
	return err
}

// board returns the position, under the options now in force.
func (s *session) board() (api.Position, game.Position, error) {
	position := s.position
	position.Chess960, position.Variant, position.Definition = s.options.chess960, s.options.variant, s.options.definition
	if s.rejected {
		return position, nil, errNoPosition
	}
	_, board, err := variants.Read(position)
	return position, board, err
}

func (s *session) draw() error {
	_, board, err := s.board()
	if err == nil {
		s.out.line("%s\nFen: %s", board.Diagram(), board.FEN())
	}
	return err
}

func (s *session) startGo(text string) {
	began := time.Now()
	command, err := parseGo(text)
	if err != nil {
		s.out.error(err)
	}
	position, board, err := s.board()
	switch {
	case err != nil:
		s.out.error(err)
		if command.perft == nil {
			s.out.line("bestmove %s", noMove)
		}
	case command.perft != nil:
		s.startPerft(board, *command.perft)
	default:
		g := newGoSearch(s.request(position, command), began)
		g.out, g.private, g.shared = s.out, &s.private, s.connection()
		g.board, g.showWDL = board, s.options.showWDL && variants.IsChess(position)
		s.running, s.last = g, g
		go g.run()
	}
}

func (s *session) request(position api.Position, command goCommand) api.Request {
	o := s.options
	request := api.Request{
		Position: position, Limits: command.Limits, MultiPV: o.multiPV, SearchMoves: command.searchMoves,
		Contempt: o.contempt, Playing: !o.analysing && !command.Infinite, Swindle: o.swindle, Mistakes: o.mistakes,
		IgnoreFiftyMoves: !o.fiftyMoves, TablebaseDepth: o.probeDepth, Priority: api.Interactive,
	}
	if o.engine != "" {
		request.Engine = filepath.Base(o.engine)
	}
	if !variants.IsChess(position) && o.swindle != "off" {
		s.out.info("Swindle works only in chess")
		request.Swindle = ""
	}
	if request.Clock != nil {
		request.Clock.OverheadMS = int64(o.overheadMS)
	}
	if request.Clock != nil || request.Playing && request.TimeMS > 0 {
		request.Priority = api.Game
	}
	if s.loaded != nil {
		if reason := s.loaded.Resume(&request); reason != "" {
			s.out.info("the search starts from depth 1, with only the loaded analysis's table: %s", reason)
		}
	}
	s.loaded = nil
	return request
}

func (s *session) startPerft(board game.Position, depth int) {
	g := newGoSearch(api.Request{}, time.Now())
	s.running = g
	go func() {
		defer close(g.finished)
		total, err := variants.Perft(g.stopping, board, depth, func(move string, leaves uint64) {
			s.out.line("%s: %d", move, leaves)
		})
		if err != nil {
			s.out.error(err)
			return
		}
		s.out.line("\nNodes searched: %d", total)
	}()
}
