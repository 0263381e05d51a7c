package display

import (
	"fmt"
	"strings"
	"time"

	"brethren/internal/api"
)

// Root has what is needed to number a position's moves and give its scores from White's side.
type Root struct {
	WhiteToMove bool
	MoveNumber  int
}

// score is from White's side. A lower bound for Black is an upper bound for White.
func (r Root) score(score api.Score, bound string) string {
	if !r.WhiteToMove {
		score = score.Negate()
	}
	switch {
	case bound == "":
		return score.String()
	case (bound == "lower") == r.WhiteToMove:
		return "≥" + score.String()
	}
	return "≤" + score.String()
}

func (r Root) moves(san []string) string {
	return api.Printable(api.Numbered(san, r.MoveNumber, r.WhiteToMove))
}

// trap marks the tempting reply with a question mark.
func (r Root) trap(trap *api.Trap) string {
	san := append([]string(nil), trap.SAN...)
	if trap.Mistake >= 0 && trap.Mistake < len(san) {
		san[trap.Mistake] += "?"
	}
	return r.moves(san)
}

func (r Root) outcome(outcome string) string {
	switch {
	case outcome != api.Checkmate:
		return "The game is over: stalemate."
	case r.WhiteToMove:
		return "The game is over: Black has won."
	}
	return "The game is over: White has won."
}

// Count writes a number in three digits or so: 950, 12.4k, 2.41M.
func Count(n uint64) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	value, unit := float64(n)/1000, 0
	for ; value >= 999.5; value /= 1000 {
		unit++
	}
	decimals := 0
	if value < 9.995 {
		decimals = 2
	} else if value < 99.95 {
		decimals = 1
	}
	return fmt.Sprintf("%.*f%c", decimals, value, "kMGTPE"[unit])
}

// clock writes 0.52s, 12.3s, 4:05 or 8:00:00.
func clock(ms int64) string {
	switch d := api.Duration(ms); {
	case d < 10*time.Second:
		return fmt.Sprintf("%.2fs", d.Seconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%d:%02d", ms/60_000, ms/1000%60)
	}
	return fmt.Sprintf("%d:%02d:%02d", ms/3_600_000, ms/60_000%60, ms/1000%60)
}

func factor(x float64) string {
	if x == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", x)
}

// bar draws a share from 0 to 1.
func bar(share float64, width int) string {
	filled := min(max(int(share*float64(width)+0.5), 0), width)
	return strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
}

// sparks draws each worker's busy share as one character.
func sparks(workers []api.WorkerShare) string {
	levels := []rune("▁▂▃▄▅▆▇█")
	var text []rune
	for _, worker := range workers {
		text = append(text, levels[min(max(int(worker.Busy*float64(len(levels))), 0), len(levels)-1)])
	}
	return string(text)
}

// fit cuts a line at a word so that it has at most width characters.
func fit(line string, width int) string {
	runes := []rune(line)
	if len(runes) <= width {
		return line
	}
	line = string(runes[:max(width-1, 0)])
	if end := strings.LastIndex(line, " "); end > 0 {
		line = line[:end]
	}
	if end := strings.LastIndex(line, " "); end > 0 && strings.HasSuffix(line, ".") {
		line = line[:end] // a number without its move
	}
	return line + " …"
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// FileProgress says how far the analysis of a file has come.
func FileProgress(report *api.Report) string {
	text := "waiting to start"
	if file := report.File; file != nil {
		text = fmt.Sprintf("%d of %s", file.Done, plural(file.Total, "position"))
		if file.Warning != "" {
			text += ": " + api.Printable(file.Warning)
		}
	}
	if report.Message != "" {
		text += ": " + api.Printable(report.Message)
	}
	return text
}
