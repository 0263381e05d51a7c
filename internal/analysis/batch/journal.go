package batch

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strings"

	"brethren/internal/api"
)

// A journal is kept next to an unfinished output file. It is lines of JSON: a
// header, then a checkpoint before each write to the output. So text beyond the
// last checkpoint is the user's. Resuming verifies each checkpoint against the
// output, so neither file needs an fsync per write.
const (
	journalVersion = 2
	// JournalSuffix is added to an output's name to name its journal.
	JournalSuffix = ".resume"
)

type header struct {
	Version  int      `json:"brethren_resume"`
	Input    string   `json:"input_sha256"`
	Settings settings `json:"settings"`
}

type settings struct {
	api.Limits
	TotalTimeMS int64  `json:"total_time_ms,omitempty"`
	JSON        bool   `json:"json,omitempty"`
	Last        bool   `json:"last,omitempty"`
	Variations  bool   `json:"variations,omitempty"`
	Engine      string `json:"engine,omitempty"`
	Encoding    string `json:"encoding,omitempty"`
	MultiPV     int    `json:"multipv"`
	Contempt    int    `json:"contempt,omitempty"`
	Chess960    bool   `json:"chess960,omitempty"`
	Variant     string `json:"variant,omitempty"`
	Swindle     string `json:"swindle,omitempty"`
	Mistakes    string `json:"mistakes,omitempty"`
}

// checkpoint describes the output after a write.
type checkpoint struct {
	Items   int    `json:"items"`
	SpentMS int64  `json:"spent_ms"`
	Bytes   int64  `json:"bytes"`
	CRC     uint32 `json:"crc32"`
}

// isJournal also accepts one that a kill or a full disk cut short.
func isJournal(path string) bool {
	text, err := os.ReadFile(path)
	const start = `{"brethren_resume"`
	return err == nil && strings.HasPrefix(start, string(text[:min(len(text), len(start))]))
}

// journalState is how far a journal and its output agree.
type journalState struct {
	version int
	last    checkpoint // the last one that matches the output
	size    int64      // of the journal up to there
	whole   bool       // nothing follows in the journal, so no write was under way
}

// readJournal verifies the checkpoints. A crash may have cut either file short.
func readJournal(journal *bufio.Reader, output io.Reader, want header) (state journalState, err error) {
	first, _ := journal.ReadBytes('\n') // a short read fails the check
	state.size = int64(len(first))
	state.version, err = checkHeader(first, want)
	if err != nil {
		return state, err
	}
	for crc := crc32.NewIEEE(); ; {
		var next checkpoint
		line, err := journal.ReadBytes('\n')
		if err != nil || json.Unmarshal(line, &next) != nil || next.Bytes < state.last.Bytes {
			state.whole = len(line) == 0
			return state, nil
		}
		_, err = io.CopyN(crc, output, next.Bytes-state.last.Bytes)
		switch {
		case errors.Is(err, io.EOF):
			return state, nil
		case err != nil:
			return state, err
		case crc.Sum32() != next.CRC:
			return state, errors.New("it has been changed since the analysis stopped")
		}
		state.last, state.size = next, state.size+int64(len(line))
	}
}

func checkHeader(line []byte, want header) (version int, err error) {
	var got header
	err = json.Unmarshal(line, &got)
	if got.Version == 1 { // it records neither, and its output is UTF-8 with any encoding
		got.Settings.Encoding, got.Settings.Engine = want.Settings.Encoding, want.Settings.Engine
	}
	switch {
	case err != nil || got.Version < 1:
		err = fmt.Errorf("its %s file is damaged", JournalSuffix)
	case got.Version > want.Version:
		err = fmt.Errorf("its %s file has version %d, and this program reads up to version %d", JournalSuffix, got.Version, want.Version)
	case got.Input != want.Input:
		err = errors.New("it was begun with another input, or the input has changed")
	case got.Settings != want.Settings:
		earlier, _ := json.Marshal(got.Settings) // it was just read
		err = fmt.Errorf("it was begun with other settings: %s", earlier)
	}
	return got.Version, err
}
