package batch

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// An analysis with a journal of version 1 differs in two ways. Its output is UTF-8
// even if the input is not, and it must be finished so. And each of its checkpoints
// was written after the text, so a kill may have left text with no checkpoint.

// hasVersion1Journal reports whether an output is unfinished, with such a journal.
func hasVersion1Journal(path string) bool {
	journal, err := os.Open(path + JournalSuffix)
	if err != nil {
		return false
	}
	defer journal.Close()
	var h header
	return exists(path) && json.NewDecoder(journal).Decode(&h) == nil && h.Version == 1
}

// version1Output matches text that an analysis wrote.
var version1Output = regexp.MustCompile(`\[AnalysisEngine "|; Engine |\{"type":"`)

// version1Input reads each line that is not UTF-8 as Windows-1252.
type version1Input struct {
	lines   *bufio.Reader
	decoded bytes.Buffer
}

func newVersion1Input(r io.Reader) io.Reader {
	return &version1Input{lines: bufio.NewReaderSize(r, 16<<20)} // its longest line
}

func (v *version1Input) Read(to []byte) (int, error) {
	if v.decoded.Len() == 0 {
		line, err := v.lines.ReadSlice('\n')
		if len(line) == 0 {
			return 0, err
		}
		if !utf8.Valid(line) {
			line, _ = charmap.Windows1252.NewDecoder().Bytes(line) // it decodes every byte
		}
		v.decoded.Write(line)
	}
	return v.decoded.Read(to)
}
