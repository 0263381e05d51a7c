package textfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
)

// ErrLongLine is wrapped by the error for a line that is over the limit.
var ErrLongLine = errors.New("the line is longer than the limit")

// Lines reads a file line by line, in bounded memory. Unlike a bufio.Scanner, it
// can go on after a line that is too long.
type Lines struct {
	Number int // of the line last read, from 1

	reader *bufio.Reader
	limit  int
}

// NewLines reads r as NewReader does. The limit is in bytes, a multiple of 1 MiB.
func NewLines(r io.Reader, limit int) *Lines {
	return &Lines{reader: bufio.NewReader(NewReader(r)), limit: limit}
}

// Next returns a line without its line end, or io.EOF. With ErrLongLine it
// returns the line's start. It drops what joining files leaves at a line's ends:
// byte order marks, NUL padding and the end-of-file mark of DOS.
func (l *Lines) Next() (string, error) {
	var line []byte
	for more := true; more; {
		part, isPrefix, err := l.reader.ReadLine()
		if err != nil && (line == nil || !errors.Is(err, io.EOF)) {
			return "", err
		}
		if len(line) <= l.limit {
			line = append(line, part...)
		}
		more = isPrefix
	}
	l.Number++
	if len(line) > l.limit {
		const shown = 40
		return string(line[:shown]), fmt.Errorf("%w of %d MiB", ErrLongLine, l.limit>>20)
	}
	return strings.Trim(string(line), "\uFEFF\x00\x1a"), nil
}
