package textfile

import (
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Harmless returns text that cannot control a terminal. Control characters other
// than line ends and tabs become spaces, and bytes that are not UTF-8 become U+FFFD.
func Harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, text)
}

// ForTerminal returns a writer that makes text Harmless if w is a terminal. For a
// file or a pipe it returns w, so that they keep their bytes. If onInvalid is not
// nil, it is called after the first write that was not UTF-8.
func ForTerminal(w io.Writer, onInvalid func()) io.Writer {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &terminal{to: w, onInvalid: onInvalid}
	}
	return w
}

type terminal struct {
	to        io.Writer
	onInvalid func()
	partial   string // the start of a character that the next write completes
}

func (t *terminal) Write(data []byte) (int, error) {
	text := t.partial + string(data)
	end := max(0, len(text)-utf8.UTFMax+1)
	for end < len(text) && utf8.FullRuneInString(text[end:]) {
		end++
	}
	text, t.partial = text[:end], text[end:]
	if _, err := io.WriteString(t.to, Harmless(text)); err != nil {
		return 0, err
	}
	if t.onInvalid != nil && !utf8.ValidString(text) {
		t.onInvalid()
		t.onInvalid = nil
	}
	return len(data), nil
}
