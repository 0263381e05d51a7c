package display

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"brethren/internal/api"
)

// View shows a search as it runs. Its methods are safe to call at the same time.
type View interface {
	Show(report *api.Report)
	// Note tells the user something that is not a result.
	Note(text string)
	// Close takes any live panel off the screen.
	Close()
}

// screen writes lines above a panel, which it redraws where there is a terminal.
type screen struct {
	mu         sync.Mutex
	out, notes io.Writer
	panel      []string
	waiting    string // the last waiting message that was printed
}

// terminalSize reports false for a pipe or a file.
func terminalSize(w io.Writer) (width, height int, ok bool) {
	if file, isFile := w.(*os.File); isFile && os.Getenv("TERM") != "dumb" && takesEscapes(file) {
		width, height, err := term.GetSize(int(file.Fd()))
		return width, height, err == nil && width > 0
	}
	return 0, 0, false
}

func (s *screen) print(to io.Writer, lines ...string) {
	panel := s.panel
	s.setPanel(nil)
	fmt.Fprint(to, strings.Join(lines, "\n")+"\n")
	s.setPanel(panel)
}

func (s *screen) setPanel(lines []string) {
	width, height, live := terminalSize(s.notes)
	if !live || len(lines)+len(s.panel) == 0 {
		return
	}
	var text strings.Builder
	if len(s.panel) > 0 {
		fmt.Fprintf(&text, "\x1b[%dF\x1b[J", len(s.panel)) // up, then erase all below
	}
	s.panel = lines[:min(len(lines), max(height-2, 0))]
	for _, line := range s.panel {
		text.WriteString(fit(line, width-2) + "\n")
	}
	fmt.Fprint(s.notes, text.String())
}

// notice shows a warning, a waiting message or a file's progress, and reports whether this was one.
func (s *screen) notice(report *api.Report) bool {
	switch {
	case report.Type == api.Warning:
		s.print(s.notes, "warning: "+api.Printable(report.Message))
	case report.Type == api.Waiting && report.Message != s.waiting:
		s.setPanel(nil)
		s.print(s.notes, api.Printable(report.Message))
		s.waiting = report.Message
	case report.Type == api.Waiting:
	case report.File != nil:
		s.setPanel([]string{bar(float64(report.File.Done)/float64(max(report.File.Total, 1)), 30) + "  " + FileProgress(report)})
	default:
		s.waiting = ""
		return false
	}
	return true
}

func (s *screen) Note(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.print(s.notes, api.Printable(text))
}

func (s *screen) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.setPanel(nil)
}

type jsonView struct{ screen }

// NewJSON returns a view that prints iterations and results, an object a line.
func NewJSON(out, notes io.Writer) View { return &jsonView{screen{out: out, notes: notes}} }

func (v *jsonView) Show(report *api.Report) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.notice(report) && report.Type != api.Update {
		_ = json.NewEncoder(v.out).Encode(report) // a closed pipe ends the process by its signal
	}
}
