package simulate

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
)

// Journal keeps a run's outcomes, one JSON object a line, so that it can be resumed.
type Journal struct {
	file *os.File
	// Outcomes are those of this run's tasks, from earlier runs too.
	Outcomes []Outcome

	keys map[[2]int]string // by index and size
}

// entry has a digest of its task and hardware, so that an outcome is reused only for the same ones.
type entry struct {
	Key string
	Outcome
}

// OpenJournal appends to a file, and returns the tasks that it has no outcome for.
func OpenJournal(path string, hardware Hardware, tasks []Task) (*Journal, []Task, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	done := map[string]Outcome{}
	for line := range bytes.Lines(data) {
		var e entry
		if json.Unmarshal(line, &e) == nil && e.Key != "" { // a kill may have cut a line short
			done[e.Key] = e.Outcome
		}
	}
	if len(done) == 0 && len(data) > 0 && !bytes.HasPrefix(data, []byte(`{"Key"`)) {
		return nil, nil, fmt.Errorf("%s is not the journal of a simulation", path)
	}
	j := &Journal{keys: map[[2]int]string{}}
	left := slices.DeleteFunc(slices.Clone(tasks), func(task Task) bool {
		key := Digest(hardware, task)
		j.keys[[2]int{task.Index, task.Workers}] = key
		outcome, found := done[key]
		if found {
			j.Outcomes = append(j.Outcomes, outcome)
		}
		return found
	})
	j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err == nil && len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		_, err = j.file.WriteString("\n")
	}
	return j, left, err
}

// Add keeps an outcome.
func (j *Journal) Add(outcome Outcome) error {
	j.Outcomes = append(j.Outcomes, outcome)
	return json.NewEncoder(j.file).Encode(entry{j.keys[[2]int{outcome.Index, outcome.Workers}], outcome})
}

// Close closes the file.
func (j *Journal) Close() error { return j.file.Close() }

// Digest names a task on some hardware.
func Digest(hardware Hardware, task Task) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%+v %+v", hardware, task)))
}
