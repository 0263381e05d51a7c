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
	fault     error // why it is only copied
	// render writes the item, given a result for each of its positions.
	render func(results []api.Report) string
}

// copied is an item that keeps its text. Without a fault it is a mere comment.
func (j *Analysis) copied(line int, text string, fault error) item {
	if j.JSON {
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
func (j *Analysis) items() iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		next, err := j.openItems()
		for err == nil {
			var it item
			it, err = next()
			if err == nil && !yield(it, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(item{}, api.Invalidf("%s: %w", j.Name, err))
		}
	}
}

func (j *Analysis) openItems() (next func() (item, error), err error) {
	if err := j.rewind(); err != nil {
		return nil, err
	}
	start, err := io.ReadAll(io.LimitReader(textfile.NewReader(j.Input), sampleBytes))
	if err != nil {
		return nil, err
	}
	if err := j.rewind(); err != nil {
		return nil, err
	}
	switch {
	case isBinary(string(start)):
		return nil, errors.New("it is not text: unpack an archive first, and export a database as PGN")
	case isPositionList(j.Name, string(start)):
		return j.records(), nil
	case !variants.IsChess(j.Search.Position):
		return nil, errors.New("PGN is for chess: give other games as a list of positions")
	}
	return j.games(), nil
}

func (j *Analysis) rewind() error {
	_, err := j.Input.Seek(0, io.SeekStart)
	return err
}

// sampleBytes is how much of a file is read to tell what it is.
const sampleBytes = 16 << 10

// isBinary allows text a few stray control characters. Compressed data has a tenth.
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
func (j *Analysis) count(ctx context.Context) (positions int, err error) {
	items := 0
	for it, err := range j.items() {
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
		return 0, api.Invalidf("%s holds no games or positions", j.Name)
	}
	return positions, nil
}

func (j *Analysis) checksum() (string, error) {
	if err := j.rewind(); err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err := io.Copy(hash, j.Input)
	return hex.EncodeToString(hash.Sum(nil)), err
}
