package epd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode"

	"brethren/internal/textfile"
)

const maxLine = 1 << 20

// Error is a line that is not a position. Reading can go on after it.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Reader streams the records of a file. Operands keep their bytes, whatever their encoding.
type Reader struct {
	// KeepComments makes Next return comment lines (#, %, ; or //) too, as
	// records with Text and no Position.
	KeepComments bool

	lines *textfile.Lines
}

// NewReader reads the bytes of a file.
func NewReader(r io.Reader) *Reader {
	return &Reader{lines: textfile.NewLines(r, maxLine)}
}

// Next returns the next record, or io.EOF. With an *Error, the record still has
// its Line, and its Text unless the line is too long.
func (r *Reader) Next() (Record, error) {
	for {
		text, err := r.lines.Next()
		text, line := strings.TrimSpace(text), r.lines.Number
		switch {
		case errors.Is(err, io.EOF):
			return Record{}, io.EOF
		case errors.Is(err, textfile.ErrLongLine):
			return Record{Line: line}, &Error{line, err}
		case err != nil:
			return Record{}, fmt.Errorf("line %d: %w", line+1, err)
		case text == "":
		case strings.ContainsAny(text[:1], "#%;") || strings.HasPrefix(text, "//"):
			if r.KeepComments {
				return Record{Line: line, Text: text}, nil
			}
		default:
			record, err := Parse(text)
			record.Line = line
			if err != nil {
				return record, &Error{line, err}
			}
			return record, nil
		}
	}
}

// ReadFile returns all of a file's records, or its first error.
func ReadFile(path string) ([]Record, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var records []Record
	for reader := NewReader(file); ; {
		record, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		records = append(records, record)
	}
}

// positionFields are the patterns of a FEN's fields. All but the first two may be missing.
var positionFields = []*regexp.Regexp{
	regexp.MustCompile(`^[^/"]+(/[^/"]*){2,}$`),
	regexp.MustCompile(`^[wbWB]$`),
	regexp.MustCompile(`^(-|[KQkqA-Ha-h]{1,4})$`),
	regexp.MustCompile(`^(-|[a-h][1-8])$`),
	regexp.MustCompile(`^\d+$`),
	regexp.MustCompile(`^\d+$`),
}

func isPositionField(index int, word string) bool {
	return index < len(positionFields) && positionFields[index].MatchString(word)
}

// Parse reads one line.
func Parse(line string) (Record, error) {
	record := Record{Text: line}
	var fields []string
	rest := line
	for {
		word, after := cutWord(rest)
		if !isPositionField(len(fields), word) {
			break
		}
		fields, rest = append(fields, word), after
	}
	switch next, _ := cutWord(rest); {
	case len(fields) == 0:
		return record, fmt.Errorf("expected a FEN, found %.40q", line)
	case len(fields) == 1:
		return record, fmt.Errorf("expected the side to move (w or b) after the board, found %.20q", next)
	case len(fields) == 3 && next != "":
		return record, fmt.Errorf("expected an en passant square or - after the castling rights, found %.20q", next)
	}
	ops, err := parseOps(rest)
	if err != nil {
		return record, err
	}
	record.Position, record.Ops = strings.Join(fields, " "), ops
	return record, nil
}

// cutWord splits the text at the first space or semicolon.
func cutWord(text string) (word, rest string) {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	end := strings.IndexFunc(text, func(r rune) bool { return r == ';' || unicode.IsSpace(r) })
	if end < 0 {
		return text, ""
	}
	return text[:end], text[end:]
}

// parseOps accepts stray semicolons and a missing last one.
func parseOps(text string) ([]Op, error) {
	var ops []Op
	for {
		text = strings.TrimLeftFunc(text, func(r rune) bool { return r == ';' || unicode.IsSpace(r) })
		if text == "" {
			return ops, nil
		}
		code, rest := cutWord(text)
		op := Op{Code: code}
		rest, err := op.parseArgs(rest)
		if err != nil {
			return nil, fmt.Errorf("in %.20s: %w", code, err)
		}
		if op.quoted {
			op.source = strings.TrimSpace(text[:len(text)-len(rest)])
		}
		ops, text = append(ops, op), rest
	}
}

// quotings are the readings of a quoted operand, the likeliest first. Standard EPD
// has no escapes, so a backslash may come before the closing quote, as in "C:\dir\".
// Some programs write \" for a quote inside, and some a bare quote.
var quotings = []struct {
	pattern *regexp.Regexp
	escaped bool
}{
	{regexp.MustCompile(`^"((?:\\.|[^"\\])*)"(?:\s*;|\s*$|\s+")`), true},
	{regexp.MustCompile(`^"([^"]*)"(?:[\s;]|$)`), false},
	{regexp.MustCompile(`^"(.*?)"\s*(?:;|$)`), false},
	{regexp.MustCompile(`^"((?:\\.|[^"\\])*)"`), true},
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

// cutQuoted splits text that starts with a quote into the operand and the rest.
func cutQuoted(text string) (operand, rest string, err error) {
	for _, quoting := range quotings {
		if match := quoting.pattern.FindStringSubmatch(text); match != nil {
			operand, rest = match[1], text[len(match[1])+len(`""`):]
			if quoting.escaped {
				operand = unescaper.Replace(operand)
			}
			return operand, rest, nil
		}
	}
	return "", "", errors.New("a quote is not closed")
}

func (o *Op) parseArgs(text string) (rest string, err error) {
	for {
		word, after := cutWord(text)
		switch last := len(o.Args) - 1; {
		case word == "":
			return after, nil
		case word[0] == '"':
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
			word, after, err = cutQuoted(text)
			if err != nil {
				return "", err
			}
			o.Args, o.quoted = append(o.Args, word), true
		case last >= 0 && (o.Code == "bm" || o.Code == "am") && strings.Trim(word, "+#!?") == "":
			o.Args[last] += word // a check sign written after a space
		default:
			o.Args = append(o.Args, word)
		}
		text = after
	}
}
