package uciclient

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"
)

// Search is a position with the limits of one go command. Zero values set none.
type Search struct {
	FEN   string // "" is the start position
	Moves []string

	Depth       int
	Nodes       uint64
	MoveTime    time.Duration
	Clocks      *Clocks
	Infinite    bool
	SearchMoves []string

	// Timeout kills an engine that has not moved by then.
	Timeout time.Duration
	// StopTimeout kills one that has not moved so long after a stop. Zero means Config.Patience.
	StopTimeout time.Duration
	// OnInfo, if set, is given every info line, on the caller's goroutine.
	OnInfo func(Info)
}

// Clocks are both players' times.
type Clocks struct {
	White, Black                   time.Duration
	WhiteIncrement, BlackIncrement time.Duration
	MovesToGo                      int
}

// Result is an engine's answer.
type Result struct {
	BestMove string // as written: "0000" or "(none)" where there is no move
	Ponder   string
	Lines    []Info // the last scored line for each MultiPV number, best first
	Nodes    uint64 // the last count reported
	Elapsed  time.Duration
}

// maxLines bounds what a wild multipv number can allocate.
const maxLines = 1024

// Go runs a search to its bestmove. When the context ends, the engine is told to
// stop, and its answer is returned without error.
func (e *Process) Go(ctx context.Context, search Search) (Result, error) {
	position, command := search.positionCommand(), search.goCommand()
	if err := errors.Join(oneLine(position), oneLine(command)); err != nil {
		return Result{}, err
	}
	if search.Timeout > 0 {
		defer time.AfterFunc(search.Timeout, func() { e.kill(ErrTimeout) }).Stop()
	}
	start := time.Now()
	if err := e.write(position + "\n" + command + "\n"); err != nil {
		return Result{}, err
	}
	defer e.stopWith(ctx, cmp.Or(search.StopTimeout, e.patience))()
	var result Result
	for {
		line, err := e.read()
		if err != nil {
			return result, err
		}
		switch word, rest := nextWord(line); word {
		case "info":
			info := parseInfo(rest)
			result.take(info)
			if search.OnInfo != nil {
				search.OnInfo(info)
			}
		case "bestmove":
			result.Elapsed = time.Since(start)
			result.BestMove, rest = nextWord(rest)
			word, rest = nextWord(rest)
			if word == "ponder" {
				result.Ponder, _ = nextWord(rest)
			}
			return result, nil
		}
	}
}

// Stop makes a running search answer now.
func (e *Process) Stop() error { return e.Send("stop") }

// stopWith stops the search when the context ends. Once the function that it
// returns has been called, no late stop can reach the next search.
func (e *Process) stopWith(ctx context.Context, timeout time.Duration) (release func()) {
	hung := make(chan *time.Timer, 1)
	cancel := context.AfterFunc(ctx, func() {
		timer := time.AfterFunc(timeout, func() { e.kill(ErrTimeout) })
		_ = e.Stop() // the reader sees a dead engine too
		hung <- timer
	})
	return func() {
		if !cancel() {
			(<-hung).Stop()
		}
	}
}

func (r *Result) take(info Info) {
	if info.Nodes > 0 {
		r.Nodes = info.Nodes
	}
	index := info.MultiPV - 1
	switch {
	case !info.HasScore || index < 0 || index > len(r.Lines) || index >= maxLines:
	case index == len(r.Lines):
		r.Lines = append(r.Lines, info)
	case len(info.PV) > 0 || len(r.Lines[index].PV) == 0:
		r.Lines[index] = info
	}
}

func (s *Search) positionCommand() string {
	command := "position startpos"
	if s.FEN != "" {
		command = "position fen " + s.FEN
	}
	if len(s.Moves) > 0 {
		command += " moves " + strings.Join(s.Moves, " ")
	}
	return command
}

func (s *Search) goCommand() string {
	words := []string{"go"}
	add := func(name string, value int64) {
		if value > 0 {
			words = append(words, name, strconv.FormatInt(value, 10))
		}
	}
	if c := s.Clocks; c != nil {
		// Many engines take a time of zero for no limit.
		add("wtime", max(1, c.White.Milliseconds()))
		add("btime", max(1, c.Black.Milliseconds()))
		add("winc", c.WhiteIncrement.Milliseconds())
		add("binc", c.BlackIncrement.Milliseconds())
		add("movestogo", int64(c.MovesToGo))
	}
	add("depth", int64(s.Depth))
	add("nodes", int64(min(s.Nodes, 1<<63-1)))
	if s.MoveTime > 0 {
		add("movetime", max(1, s.MoveTime.Milliseconds()))
	}
	if s.Infinite {
		words = append(words, "infinite")
	}
	if len(s.SearchMoves) > 0 {
		words = append(append(words, "searchmoves"), s.SearchMoves...)
	}
	return strings.Join(words, " ")
}
