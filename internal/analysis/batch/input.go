package batch

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"brethren/internal/api"
	"brethren/internal/chess/epd"
	"brethren/internal/game/variants"
	"brethren/internal/textfile"
)

// item is the unit of output: a game, a record, or text that is copied through.
type item struct {
	line      int
	positions []api.Position
	// results gets each position's report, and each check's at the index that it names.
	results []api.Report
	// checks, which may be nil, returns the further searches that a new result calls for.
	checks func(index int) []check
	// render returns the output, once every result is in.
	render func() string

	text     string  // the user's text that the output repeats
	fault    error   // why it is copied instead of analysed
	warnings []error // faults that did not stop its analysis
}

// check is a search that verifies a result.
type check struct {
	position api.Position
	index    int // for its report, in the item's results
	like     int // the position whose limits it gets
	depth    int // if those have none
}

// copied returns an item that is written out unchanged: a comment, or with a fault
// a game or record that cannot be analysed.
func (f *Analysis) copied(line int, text string, fault error) item {
	it := item{line: line, text: text, fault: fault, render: func() string { return text }}
	switch {
	case f.JSON && fault == nil:
		it.text, text = "", ""
	case f.JSON:
		text = jsonLine(struct {
			Type  string `json:"type"`
			Line  int    `json:"line"`
			Error string `json:"error"`
			Text  string `json:"text"`
		}{"error", line, fault.Error(), strings.TrimSpace(text)})
	}
	return it
}

// output returns the item's text, and in JSON its warnings before that.
func (it *item) output(asJSON bool) string {
	var warnings strings.Builder
	for _, warning := range it.warnings {
		if asJSON {
			warnings.WriteString(jsonLine(struct {
				Type    api.Type `json:"type"`
				Line    int      `json:"line"`
				Message string   `json:"message"`
			}{api.Warning, it.line, warning.Error()}))
		}
	}
	return warnings.String() + it.render()
}

// items reads the input from its start. An error ends the sequence.
func (f *Analysis) items() iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		next, err := f.openItems()
		for warned := false; err == nil; {
			var it item
			it, err = next()
			if loss := f.lostCharacters(it.text); loss != "" && !warned {
				it.warnings, warned = append(it.warnings, fmt.Errorf("line %d: %s", it.line, loss)), true
			}
			if err == nil && !yield(it, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(item{}, api.Invalidf("%s: %w", f.Name, err))
		}
	}
}

// lostCharacters says why the output cannot repeat some of a text, or returns "".
func (f *Analysis) lostCharacters(text string) string {
	switch {
	case f.JSON && !utf8.ValidString(text):
		return "the text is not UTF-8, which JSON needs: " + textfile.EncodingAdvice
	case f.Encoding != "" && strings.Contains(text, "\uFFFD"):
		return fmt.Sprintf("some bytes are not valid in the encoding %s: check --encoding", f.Encoding)
	}
	return ""
}

func (f *Analysis) openItems() (next func() (item, error), err error) {
	input, err := f.openInput()
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReaderSize(input, sampleBytes)
	start, err := buffered.Peek(sampleBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case isBinary(string(start)):
		return nil, errors.New("it is not text: unpack an archive first, export a database as PGN, and name UTF-16 that has no byte order mark with --encoding")
	case isPositionList(f.Name, string(start)):
		return f.records(buffered), nil
	case !variants.IsChess(f.Search.Position):
		return nil, errors.New("PGN is for chess: give other games as a list of positions")
	}
	return f.games(buffered), nil
}

// openInput reads the input's text from its start.
func (f *Analysis) openInput() (io.Reader, error) {
	if err := f.rewind(); err != nil {
		return nil, err
	}
	input, err := textfile.Open(f.Input, f.Encoding)
	if err == nil && f.version1 {
		input = newVersion1Input(input)
	}
	return input, err
}

func (f *Analysis) rewind() error {
	_, err := f.Input.Seek(0, io.SeekStart)
	return err
}

// sampleBytes is how much of a file is read to detect its format.
const sampleBytes = 16 << 10

// textControls are the control characters that text has, with terminal escapes.
const textControls = "\t\n\v\f\a\b\x1a\x1b"

// isBinary looks for control characters. Text may have a few, but in compressed
// data they are a tenth of the bytes.
func isBinary(start string) bool {
	controls := 0
	for _, char := range strings.Trim(start, "\x00") {
		if char < ' ' && !strings.ContainsRune(textControls, char) {
			controls++
		}
	}
	return controls > 2+len(start)/100
}

// isPositionList tells EPD from PGN by the first lines, or else by the name.
func isPositionList(name, start string) bool {
	for line := range strings.Lines(start) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") || strings.HasPrefix(line, "{") {
			return false
		}
		if _, err := epd.Parse(line); err == nil {
			return true
		}
	}
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".epd" || extension == ".fen"
}

// count reads the whole input once, for the progress bar and the division of time.
func (f *Analysis) count(ctx context.Context) (positions int, err error) {
	items := 0
	for it, err := range f.items() {
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			return 0, err
		}
		positions += len(it.positions)
		if it.fault != nil || len(it.positions) > 0 {
			items++
		}
	}
	if items == 0 {
		return 0, api.Invalidf("%s holds no games or positions", f.Name)
	}
	return positions, nil
}

func (f *Analysis) checksum() (string, error) {
	if err := f.rewind(); err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err := io.Copy(hash, f.Input)
	return hex.EncodeToString(hash.Sum(nil)), err
}
