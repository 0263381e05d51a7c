package main

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/term"
)

// progressLine is a status line on standard error. A terminal shows it in place; a log file gets a new
// line every ten seconds.
type progressLine struct {
	terminal bool
	shown    bool
	last     time.Time
}

func newProgressLine() *progressLine {
	return &progressLine{terminal: term.IsTerminal(int(os.Stderr.Fd())), last: time.Now()}
}

// show replaces the line, unless it has only just changed.
func (p *progressLine) show(format string, values ...any) {
	interval := 10 * time.Second
	if p.terminal {
		interval = 100 * time.Millisecond
	}
	if time.Since(p.last) < interval {
		return
	}
	p.last = time.Now()
	text := fmt.Sprintf(format, values...)
	if !p.terminal {
		fmt.Fprintln(os.Stderr, text)
		return
	}
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 1 {
		text = fmt.Sprintf("%.*s", width-1, text) // a wrapped line cannot be replaced
	}
	fmt.Fprint(os.Stderr, "\r", text, "\x1b[K")
	p.shown = true
}

// clear erases the line, before other output is printed.
func (p *progressLine) clear() {
	if p.shown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		p.shown = false
	}
}
