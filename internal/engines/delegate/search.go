package delegate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"brethren/internal/chess"
	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
	"brethren/internal/parallel/split"
)

var errNoScore = errors.New("it gave no score")

// search is one task. It may take several go commands: after a restart, or to make up for a command that
// the engine ignores. Their time and nodes add up.
type search struct {
	engine  *Delegate
	task    split.Task
	observe func(split.EngineUpdate)

	position uciclient.Search // with only FEN and Moves set
	game     chess.Game       // at the root
	budget   *split.Budget
	start    time.Time
	patience time.Duration

	counts   game.Counts
	best     game.Progress
	silentAt game.Depth // best.Depth when the engine last fell silent
	over     bool
}

func newSearch(engine *Delegate, task split.Task, observe func(split.EngineUpdate)) (*search, error) {
	first, err := chess.ParseFEN(cmp.Or(strings.TrimSpace(task.Setup.FEN), chess.StartFEN), task.Setup.Chess960)
	if err != nil {
		return nil, err
	}
	if observe == nil {
		observe = func(split.EngineUpdate) {}
	}
	task.MultiPV = min(max(task.MultiPV, 1), len(task.Moves))
	s := &search{
		engine: engine, task: task, observe: observe, position: uciclient.Search{FEN: first.FEN()}, game: chess.Game{Position: first},
		budget: split.NewBudget(&task), start: time.Now(), patience: engine.config.Patience, silentAt: -1,
	}
	for _, played := range task.Setup.Moves {
		move := s.game.Position.Check(played)
		if move == chess.NoMove {
			return nil, fmt.Errorf("a move of the game is illegal in %s", s.game.Position.FEN())
		}
		s.position.Moves = append(s.position.Moves, s.game.Position.Coordinates(move))
		s.game.Play(move)
	}
	return s, nil
}

func (s *search) iteration() split.Iteration {
	return split.Iteration{Progress: s.best, Counts: s.counts, Elapsed: time.Since(s.start)}
}

func (s *search) warn(message string) {
	s.engine.config.Logger.Warn(message)
	s.tell(message)
}

func (s *search) tell(warning string) {
	s.observe(split.EngineUpdate{Counts: s.counts, Warning: warning})
}

// run searches on, and sets over unless it must be called again.
func (s *search) run(ctx context.Context) error {
	e, root := s.engine, &s.game.Position
	if root.Chess960() || e.process.HasOption("UCI_Chess960") {
		if err := e.process.SetOption("UCI_Chess960", strconv.FormatBool(root.Chess960())); err != nil {
			return err
		}
	}
	lines, mostLines := s.task.MultiPV, max(e.process.OptionMax("MultiPV"), 1)
	excluded := root.CountMoves() - len(s.task.Moves)
	if excluded > 0 && e.IgnoresSearchMoves() {
		s.tell(e.name + " ignores searchmoves, so a search of only some moves is slower with it")
		if lines+excluded > min(mostLines, len(s.task.Moves)) {
			return s.searchEachMove(ctx)
		}
		return s.searchRoot(ctx, lines+excluded, nil) // enough lines that some must be of the wanted moves
	}
	if lines > mostLines {
		s.tell(fmt.Sprintf("%s gives at most %d of the %d lines", e.name, mostLines, lines))
	}
	var searchMoves []string
	if excluded > 0 {
		for _, move := range s.task.Moves {
			searchMoves = append(searchMoves, root.Coordinates(chess.Move(move)))
		}
	}
	return s.searchRoot(ctx, min(lines, mostLines), searchMoves)
}

// searchRoot is one go command at the root. The engine is told only the limits on depth and nodes, which
// it can meet more exactly than a stop would. All of them are also held here, whatever it obeys.
func (s *search) searchRoot(ctx context.Context, lines int, searchMoves []string) error {
	e, limits, command := s.engine, s.task.Limits, s.position
	command.SearchMoves, command.Depth = searchMoves, int(limits.Depth)
	if limits.Nodes > 0 {
		command.Nodes = limits.Nodes - min(s.counts.Nodes, limits.Nodes-1)
	}
	command.Infinite = command.Depth == 0 && (command.Nodes == 0 || e.ignoresNodes)
	heard := lineCollector{root: s.game.Position, task: &s.task, count: lines}
	strayed := func(move string) bool {
		if len(searchMoves) == 0 || !heard.isUnwanted(move) {
			return false
		}
		e.ignoresSearchMoves.Store(true)
		e.config.Logger.Warn("the engine ignores searchmoves, so workers cannot divide a position", "engine", e.name)
		return true
	}
	result, stop, err := s.think(ctx, command, lines, e.ignoresNodes, func(info uciclient.Info) error {
		switch {
		case command.Depth > 0 && info.Depth > command.Depth && s.best.Depth >= limits.Depth:
			return errLimit
		case !info.HasScore || len(info.PV) == 0:
		case strayed(info.PV[0]):
			return errAgain
		case heard.take(info):
			return s.takeIteration(heard.iteration())
		case lines == 1 && (info.LowerBound || info.UpperBound):
			s.takeBound(heard.line(info), info.Depth)
		}
		return nil
	})
	switch {
	case err != nil || errors.Is(stop, errAgain):
		return err
	case stop == nil && strayed(result.BestMove):
		return nil
	case stop == nil && !command.Infinite && command.Depth == 0 && result.Nodes < command.Nodes/4:
		e.ignoresNodes = true // it saw no limit, and moved at once
		return nil
	case errors.Is(stop, errSilent):
		return nil
	}
	e.ignoresNodes = e.ignoresNodes || command.Nodes > 0 && result.Nodes > command.Nodes+command.Nodes/8+nodeSlack
	s.over = true
	best, err := heard.finish(s.best, result)
	s.best = best
	return err
}

// takeIteration passes new lines on, and returns errLimit if they are the last that the task needs.
func (s *search) takeIteration(progress game.Progress) error {
	if len(progress.Lines) == 0 || progress.Depth < s.best.Depth {
		return nil // a restarted engine is catching up
	}
	deeper := progress.Depth > s.best.Depth
	s.best = progress
	if limit := s.task.Limits.Depth; limit > 0 && progress.Depth >= limit {
		return nil // some engines print a line after the first move, so wait for the iteration's end
	}
	s.observe(split.EngineUpdate{Counts: s.counts, Progress: &progress})
	if deeper && s.budget.EndIteration(progress, time.Since(s.start), s.counts.Nodes) {
		return errLimit
	}
	return nil
}

// takeBound passes on a fail high or low in the running iteration. A move that fails high becomes the best.
func (s *search) takeBound(line game.Line, depth int) {
	if len(line.PV) == 0 || len(s.best.Lines) == 0 || game.Depth(depth) <= s.best.Depth {
		return
	}
	progress := s.best
	if line.Bound == game.Lower && line.PV[0] != progress.Lines[0].PV[0] {
		progress = progressOf([]game.Line{line}, progress.Depth, s.task.Moves)
	}
	s.observe(split.EngineUpdate{Counts: s.counts, Progress: &progress, Failure: &line})
}

// searchEachMove stands in for searchmoves: at each depth it searches the position after each wanted move.
func (s *search) searchEachMove(ctx context.Context) error {
	for depth := s.best.Depth + 1; !s.over; depth++ {
		var lines []game.Line
		for _, move := range s.task.Moves {
			line, stop, err := s.searchMove(ctx, move, depth)
			if stop != nil || err != nil {
				s.over = s.over || errors.Is(stop, errLimit)
				return err
			}
			lines = append(lines, line)
		}
		sortLines(lines)
		limit := s.takeIteration(progressOf(lines[:s.task.MultiPV], depth, s.task.Moves))
		s.over = limit != nil || depth == s.task.Limits.Depth
	}
	return nil
}

func (s *search) searchMove(ctx context.Context, move game.Move, depth game.Depth) (line game.Line, stop, err error) {
	line = game.Line{Bound: game.Exact, PV: []game.Move{move}}
	after := chess.Game{Position: s.game.Position, Earlier: slices.Clip(s.game.Earlier)}
	after.Play(chess.Move(move))
	if ending := after.Ending(); ending != chess.Ongoing {
		if ending == chess.Checkmate {
			line.Score = game.MateIn(1)
		}
		return line, nil, nil
	}
	command := s.position
	command.Moves = append(slices.Clip(command.Moves), s.game.Position.Coordinates(chess.Move(move)))
	command.Depth = int(max(depth-1, 1))
	var last uciclient.Info
	_, stop, err = s.think(ctx, command, 1, true, func(info uciclient.Info) error {
		if info.Depth > command.Depth && last.HasScore {
			return errAgain // it ignores the depth too
		}
		if info.HasScore {
			last = info
		}
		return nil
	})
	if errors.Is(stop, errAgain) {
		stop = nil
	}
	if stop == nil && err == nil && !last.HasScore {
		err = errNoScore
	}
	line.Score, line.PV = (-scoreOf(last)).FromTable(1), append(line.PV, legalPart(after.Position, last.PV)...)
	return line, stop, err
}
