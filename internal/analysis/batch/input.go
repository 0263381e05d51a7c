package batch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"iter"
	"path/filepath"
	"strings"
	"unicode"

	"brethren/internal/api"
	"brethren/internal/chess/epd"
	"brethren/internal/game/variants"
	"brethren/internal/textfile"
)

// item is the unit of output: a game, a record, or text that is copied through.
type item struct {
	line      int
	positions []api.Position
	fault     error // why it is copied instead of analysed
	// render writes the item, given a result for each of its positions.
	render func(results []api.Report) string
}

// copied returns an item that is written out unchanged: a comment, or with a fault
// a game or record that cannot be analysed.
func (f *Analysis) copied(line int, text string, fault error) item {
	if f.JSON {
		if fault == nil {
			text = ""
		} else {
			text = jsonLine(struct {
				Type  string `json:"type"`
				Line  int    `json:"line"`
				Error string `json:"error"`
				Text  string `json:"text"`
			}{"error", line, fault.Error(), strings.TrimSpace(text)})
		}
	}
	return item{line: line, fault: fault, render: func([]api.Report) string { return text }}
}

// items reads the input from its start. An error ends the sequence.
func (f *Analysis) items() iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		next, err := f.openItems()
		for err == nil {
			var it item
			it, err = next()
			if err == nil && !yield(it, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(item{}, api.Invalidf("%s: %w", f.Name, err))
		}
	}
}

func (f *Analysis) openItems() (next func() (item, error), err error) {
	if err := f.rewind(); err != nil {
		return nil, err
	}
	start, err := io.ReadAll(io.LimitReader(textfile.NewReader(f.Input), sampleBytes))
	if err != nil {
		return nil, err
	}
	if err := f.rewind(); err != nil {
		return nil, err
	}
	switch {
	case isBinary(string(start)):
		return nil, errors.New("it is not text: unpack an archive first, and export a database as PGN")
	case isPositionList(f.Name, string(start)):
		return f.records(), nil
	case !variants.IsChess(f.Search.Position):
		return nil, errors.New("PGN is for chess: give other games as a list of positions")
	}
	return f.games(), nil
}

func (f *Analysis) rewind() error {
	_, err := f.Input.Seek(0, io.SeekStart)
	return err
}

// sampleBytes is how much of a file is read to detect its format.
const sampleBytes = 16 << 10

// isBinary looks for control characters. Text may have a few, but in compressed
// data they are a tenth of the bytes.
func isBinary(start string) bool {
	controls := 0
	for _, char := range start {
		if char < ' ' && !unicode.IsSpace(char) {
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
