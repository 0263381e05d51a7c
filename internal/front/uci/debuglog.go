package uci

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"brethren/internal/api"
)

// The marks of a debug log's lines.
const (
	fromGUI = ">>"
	toGUI   = "<<"
	remark  = "--"
)

// debugLog is the file of the option Debug Log File. Its zero value writes nothing.
type debugLog struct {
	mu   sync.Mutex
	file *os.File
}

// open appends to a file from now on, or with "" to none. Each write is one call, so engines can share a file.
func (l *debugLog) open(path string) error {
	var file *os.File
	if path != "" {
		var err error
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return err
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file != nil {
		l.file.Close()
	}
	l.file = file
	return nil
}

// write logs each line of text with the time. A full disk must not cost the game, so errors are ignored.
func (l *debugLog) write(mark, text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return
	}
	var entry []byte
	for line := range strings.SplitSeq(text, "\n") {
		entry = fmt.Appendf(entry, "%s %d %s %s\n", time.Now().Format("2006-01-02T15:04:05.000Z07:00"), os.Getpid(), mark, api.Printable(line))
	}
	_, _ = l.file.Write(entry)
}

// attempt logs what one cluster did for a move.
func (l *debugLog) attempt(cluster, id string, took time.Duration, result *api.Report, err error) {
	text := fmt.Sprintf("search %s on %s took %v: ", id, cluster, took.Round(100*time.Microsecond))
	if err != nil {
		l.write(remark, text+"given up: "+err.Error())
		return
	}
	text += fmt.Sprintf("depth %d, %d nodes, by %s", result.Depth, result.Nodes, result.Engine)
	for _, worker := range result.Workers {
		text += fmt.Sprintf("; %s %d nodes, %.0f%% busy", worker.Name, worker.Nodes, 100*worker.Busy)
	}
	l.write(remark, text)
}
