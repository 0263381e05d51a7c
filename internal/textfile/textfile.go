package textfile

import (
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader streams r as valid UTF-8 whose lines end in "\n".
//
// A byte order mark selects UTF-16. Otherwise bytes are UTF-8 where they can be
// and Windows-1252 (a superset of Latin-1) where not, since game collections
// are often files of both kinds joined together. Byte order marks, NULs and the
// end-of-file mark of DOS are dropped wherever they stand.
func NewReader(r io.Reader) io.Reader {
	// Two readers, since transform.Chain can fail where text grows at a buffer's end.
	return transform.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), &cleaner{})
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

const (
	byteOrderMark = '\uFEFF'
	dosEndOfFile  = '\x1a'
)

// cleaner is the transformer that NewReader describes, but for UTF-16.
type cleaner struct{ afterReturn bool }

func (c *cleaner) Reset() { c.afterReturn = false }

func (c *cleaner) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		if len(dst)-written < utf8.UTFMax {
			return written, read, transform.ErrShortDst
		}
		if !atEOF && !utf8.FullRune(src[read:]) {
			return written, read, transform.ErrShortSrc
		}
		char, size := utf8.DecodeRune(src[read:])
		if char == utf8.RuneError && size == 1 {
			char = charmap.Windows1252.DecodeByte(src[read])
		}
		read += size
		switch {
		case char == 0 || char == byteOrderMark || char == dosEndOfFile:
			continue
		case char == '\n' && c.afterReturn:
		case char == '\r':
			written += utf8.EncodeRune(dst[written:], '\n')
		default:
			written += utf8.EncodeRune(dst[written:], char)
		}
		c.afterReturn = char == '\r'
	}
	return written, read, nil
}
