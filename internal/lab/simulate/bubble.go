package simulate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/search"
)

// Task is one pair of games, or one position to solve or to search to a depth, on a cluster of one size.
type Task struct {
	Index   int // of the opening or the position
	Workers int
	FEN     string
	Time    time.Duration // for each of the cluster's moves, or the most for a solution

	OpponentTime time.Duration `json:",omitempty"` // for each move of one worker, in games
	Solutions    []string      `json:",omitempty"` // in coordinates
	Depth        game.Depth    `json:",omitempty"`
	MultiPV      int           `json:",omitempty"`
}

// Outcome answers a Task.
type Outcome struct {
	Index, Workers int
	HalfPoints     int           `json:",omitempty"` // of the cluster, from 0 to 4
	Solved         time.Duration `json:",omitempty"` // from when the move stayed right (zero if it did not), or the time to depth
	Load           Load
}

// Child is the body of a child process. It reads a Hardware and then tasks from
// standard input, writes an Outcome for each, and exits.
func Child() {
	os.Args = os.Args[:1] // testing.Main reads flags, and is the only source of the T that a bubble needs
	runtime.GOMAXPROCS(1)
	body := func(*testing.T) {
		if err := serve(os.Stdin, os.Stdout); !errors.Is(err, io.EOF) {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
	testing.Main(nil, []testing.InternalTest{{Name: "Simulation", F: func(t *testing.T) { synctest.Test(t, body) }}}, nil, nil)
}

// bubble has the clusters of one child process.
type bubble struct {
	hardware Hardware
	engine   job.Engine
	clusters map[int]*cluster // by size; 0 is the opponent in games
}

func serve(in io.Reader, out io.Writer) (err error) {
	b, tasks := &bubble{clusters: map[int]*cluster{}}, json.NewDecoder(in)
	if err := tasks.Decode(&b.hardware); err != nil {
		return err
	}
	b.engine, err = search.New(search.Config{EvalFile: b.hardware.EvalFile})
	for err == nil {
		var task Task
		if err := tasks.Decode(&task); err != nil {
			return err
		}
		outcome, run := Outcome{Index: task.Index, Workers: task.Workers}, b.solve
		if task.OpponentTime > 0 {
			run = b.playPair
		} else if task.Depth > 0 {
			run = b.deepen
		}
		err = run(&task, &outcome)
		if err == nil {
			err = json.NewEncoder(out).Encode(outcome)
		}
	}
	return err
}

// cleared returns a cluster with empty tables.
func (b *bubble) cleared(size int) (*cluster, error) {
	if b.clusters[size] == nil {
		started, err := startCluster(&b.hardware, max(size, 1), b.engine)
		if err != nil {
			return nil, err
		}
		b.clusters[size] = started
	}
	return b.clusters[size], b.clusters[size].clear()
}
