package runner

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"brethren/coordinator"
	"brethren/internal/game"
)

type event struct {
	Name     string         `json:"name"`
	Category string         `json:"cat,omitempty"`
	Phase    string         `json:"ph"`
	Process  int            `json:"pid"`
	Thread   int            `json:"tid"`
	Start    float64        `json:"ts"` // microseconds
	Duration float64        `json:"dur,omitempty"`
	Args     map[string]any `json:"args,omitempty"`
}

// traceJSON writes a search's jobs as a timeline in the Trace Event format, which
// Perfetto opens. Each worker has a track, with gaps where it had no job.
func traceJSON(spans []coordinator.Span, root game.Position) json.RawMessage {
	var workers []string
	for _, span := range spans {
		workers = append(workers, span.Worker)
	}
	slices.Sort(workers)
	workers = slices.Compact(workers)
	events := []event{{Name: "process_name", Phase: "M", Process: 1, Args: map[string]any{"name": "workers"}}}
	for i, name := range workers {
		events = append(events, event{Name: "thread_name", Phase: "M", Process: 1, Thread: i + 1, Args: map[string]any{"name": name}})
	}
	for _, span := range spans {
		e := describe(span, root)
		track, _ := slices.BinarySearch(workers, span.Worker)
		e.Thread = track + 1
		events = append(events, e)
	}
	data, _ := json.Marshal(map[string]any{"traceEvents": events}) // strings and finite numbers cannot fail
	return data
}

func describe(span coordinator.Span, root game.Position) event {
	task, name := span.Task, span.Task.Kind
	if span.Lane > 0 {
		name = "help " + name
	}
	var path, moves []string
	for _, move := range task.Path {
		if !slices.Contains(root.Moves(), move) {
			break
		}
		path, root = append(path, root.SAN(move)), root.Play(move)
	}
	legal := root.Moves()
	for _, move := range task.Moves {
		if slices.Contains(legal, move) {
			moves = append(moves, root.SAN(move))
		}
	}
	return event{
		Name: name, Category: task.Kind, Phase: "X", Process: 1,
		Start: float64(span.Start) / 1e3, Duration: float64(span.End-span.Start) / 1e3,
		Args: map[string]any{
			"path": strings.Join(path, " "), "moves": strings.Join(moves, " "),
			"depth": task.Depth, "window": fmt.Sprintf("%d to %d", task.Alpha, task.Beta),
		},
	}
}
