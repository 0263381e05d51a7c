package uci

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"

	"brethren/internal/api"
	"brethren/internal/chess/wdl"
	"brethren/internal/game/variants"
)

const noMove = "0000"

// printer writes whole lines, from any goroutine.
type printer struct {
	mu     sync.Mutex
	to     io.Writer
	log    debugLog
	engine string // of the last lines printed; only the running search uses it
}

func (p *printer) line(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	text := fmt.Sprintf(format, args...)
	fmt.Fprint(p.to, text+"\n")
	p.log.write(toGUI, text)
}

// info writes an info string. Whatever it quotes stays on its line.
func (p *printer) info(format string, args ...any) {
	p.line("info string %s", api.Printable(strings.TrimSpace(fmt.Sprintf(format, args...))))
}

func (p *printer) error(err error) { p.info("error: %v", err) }

// warnings returns a log handler that writes info strings.
func (p *printer) warnings() slog.Handler {
	return slog.NewTextHandler(warningWriter{p}, &slog.HandlerOptions{
		Level: slog.LevelWarn,
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			if attr.Key == slog.TimeKey || attr.Key == slog.LevelKey {
				return slog.Attr{}
			}
			return attr
		},
	})
}

type warningWriter struct{ *printer }

func (w warningWriter) Write(record []byte) (int, error) {
	w.info("warning: %s", strings.TrimPrefix(string(record), "msg="))
	return len(record), nil
}

func (p *printer) report(report *api.Report, showWDL bool) {
	if engine := cmp.Or(report.Engine, api.OwnEngine); len(report.Lines) > 0 && engine != cmp.Or(p.engine, api.OwnEngine) {
		p.engine = engine
		p.info("these lines are by %s", engine)
	}
	switch report.Type {
	case api.Warning:
		p.info("error: %s", report.Message)
	case api.Waiting:
		p.info("%s", report.Message)
	case api.Earlier:
		line := report.Lines[0]
		p.info("an earlier search reached depth %d: %v %s", report.Depth, line.Score, strings.Join(line.SAN, " "))
		if report.Message != "" {
			p.info("%s", report.Message)
		}
	case api.Update:
		p.update(report, showWDL)
	case api.Iteration, api.Result:
		p.lines(report, showWDL)
	}
}

// update prints the state of the iteration in progress, which is one deeper than the report.
func (p *printer) update(finished *api.Report, showWDL bool) {
	if finished.Horizon > 0 {
		p.lines(finished, showWDL)
		return
	}
	report := new(*finished)
	report.Depth++
	for i, line := range report.Lines {
		if line.Bound != "" {
			p.line("%s", infoLine(report, i, showWDL))
		}
	}
	current := ""
	if report.CurrentMove != "" {
		current = fmt.Sprintf(" currmove %s currmovenumber %d", report.CurrentMove, report.CurrentMoveNumber)
	}
	p.line("info depth %d%s %s", report.Depth, current, counts(report))
}

func (p *printer) lines(report *api.Report, showWDL bool) {
	switch {
	case report.Outcome == api.Checkmate:
		p.line("info depth 0 score mate 0")
	case report.Outcome != "":
		p.line("info depth 0 score cp 0")
	case report.Depth > 0:
		for i, line := range report.Lines {
			p.line("%s", infoLine(report, i, showWDL))
			if line.E0 != nil && line.E1 != nil && report.Type != api.Iteration {
				p.info("swindle %s e0 %s e1 %s%s", line.Move, score(*line.E0), score(*line.E1), trap(line.Trap))
			}
		}
	}
}

func infoLine(report *api.Report, index int, showWDL bool) string {
	line := report.Lines[index]
	value := score(line.Score)
	if line.Bound != "" {
		value += " " + line.Bound + "bound"
	}
	if showWDL {
		chances := wdl.Of(variants.GameScore(line.Score), wdl.Material(report.FEN))
		value += fmt.Sprintf(" wdl %d %d %d", chances.Win, chances.Draw, chances.Loss)
	}
	return fmt.Sprintf("info depth %d seldepth %d multipv %d score %s %s pv %s",
		report.Depth, report.SelDepth, index+1, value, counts(report), strings.Join(line.PV, " "))
}

func counts(report *api.Report) string {
	return fmt.Sprintf("nodes %d nps %d hashfull %d tbhits %d time %d",
		report.Nodes, report.NPS, report.HashFull, report.TablebaseHits, report.TimeMS)
}

func score(s api.Score) string {
	if s.Mate {
		return fmt.Sprint("mate ", s.Value)
	}
	return fmt.Sprint("cp ", s.Value)
}

func trap(t *api.Trap) string {
	if t == nil || t.Mistake < 0 || t.Mistake >= len(t.PV) {
		return ""
	}
	return fmt.Sprintf(" trap %s mistake %s refutation %s",
		strings.Join(t.PV[:t.Mistake], " "), t.PV[t.Mistake], strings.Join(t.PV[t.Mistake+1:], " "))
}

func (p *printer) bestMove(result *api.Report) {
	switch {
	case len(result.Lines) == 0:
		p.line("bestmove %s", noMove)
	case len(result.Lines[0].PV) > 1:
		p.line("bestmove %s ponder %s", result.Lines[0].Move, result.Lines[0].PV[1])
	default:
		p.line("bestmove %s", result.Lines[0].Move)
	}
}
