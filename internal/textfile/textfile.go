package textfile

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// EncodingAdvice ends a message about text that had to be UTF-8 and was not.
const EncodingAdvice = "name the file's encoding with --encoding, such as windows-1252 or windows-1251"

// NewReader streams r with every line ending in "\n". Text that starts with a
// byte order mark is decoded to UTF-8; any other keeps its bytes.
func NewReader(r io.Reader) io.Reader { return newReader(r, transform.Nop) }

// Open is NewReader for text in the encoding with this WHATWG name, which it
// decodes to UTF-8. A byte order mark overrides the name, and "" names none.
func Open(r io.Reader, encoding string) (io.Reader, error) {
	name, err := EncodingName(encoding)
	if err != nil {
		return nil, err
	}
	if name == "" || name == "utf-8" { // its decoder would only destroy invalid bytes
		return NewReader(r), nil
	}
	found, _ := htmlindex.Get(name) // EncodingName has checked it
	return newReader(r, found.NewDecoder()), nil
}

// EncodingName returns the standard name of an encoding, such as windows-1252
// for latin1, or "" for "".
func EncodingName(label string) (string, error) {
	if label == "" {
		return "", nil
	}
	found, _ := htmlindex.Get(label)
	name, err := htmlindex.Name(found)
	if err != nil || name == "replacement" {
		return "", fmt.Errorf("unknown encoding %.40q: give a WHATWG name, such as windows-1252, windows-1251, shift_jis or utf-16le", label)
	}
	return name, nil
}

func newReader(r io.Reader, decoder transform.Transformer) io.Reader {
	return transform.NewReader(transform.NewReader(r, unicode.BOMOverride(decoder)), &lineEnds{})
}

// ReadFile returns a whole file as NewReader would stream it.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(NewReader(file))
	return string(text), err
}

// CheckUTF8 names the first line that is not UTF-8, for formats that require it.
func CheckUTF8(text string) error {
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) {
			return fmt.Errorf("line %d is not UTF-8: save the text as UTF-8", i+1)
		}
	}
	return nil
}

// lineEnds turns "\r\n" and "\r" into "\n".
type lineEnds struct{ afterReturn bool }

func (l *lineEnds) Reset() { l.afterReturn = false }

func (l *lineEnds) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	for ; read < len(src); read++ {
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		switch char := src[read]; {
		case char == '\r':
			dst[written], written = '\n', written+1
		case char != '\n' || !l.afterReturn:
			dst[written], written = char, written+1
		}
		l.afterReturn = src[read] == '\r'
	}
	return written, read, nil
}
