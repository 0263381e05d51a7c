package wire

import (
	"bytes"
	"reflect"
	"runtime"
	"testing"
	"time"

	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/split"
)

func samples() []any {
	children := []job.Child{{Move: 1 << 29, Depth: 9, Reduced: -1, Optional: true}, {Move: 2, Depth: 3, Reduced: 3}}
	effort := Effort{Counts: game.Counts{Nodes: 1 << 40, Interior: 2, TablebaseHits: 3, SelDepth: 4}, Jobs: 5, Busy: time.Hour, Traffic: Traffic{Hits: 6, BytesOut: 7}}
	progress := game.Progress{Depth: 3, Lines: []game.Line{{Score: -game.Mate, Bound: game.Exact, PV: []game.Move{1, 2}}}, Order: []game.Move{1}, Effort: 0.5}
	return []any{
		&Beacon{Version: Version, Epoch: 1 << 63, Evaluator: "net", Sent: time.Second},
		&Plan{Epoch: 1, Seq: 2, Searches: []uint64{3}, Roots: []Root{{Search: 3, Setup: game.Setup{FEN: "x", Moves: []game.Move{4}, Contempt: -5}}}, Settled: []byte{1}, Jobs: []Job{
			{ID: 1, Search: 3, Sharing: Sharing{Store: 6, PushBudget: 0.1}, Work: &split.Work{Node: job.Node{Path: []game.Move{7}, Alpha: -1}, Children: children}},
			{ID: 2, Whole: &Whole{Moves: []game.Move{1}, From: progress, Limits: game.Limits{Clock: &game.Clock{Remaining: -1}}}},
		}},
		&Report{Version: Version, Worker: "a", Tallies: []Tally{{Search: 3, Effort: effort}}, Vitals: &Vitals{Effort: effort}, Results: []Result{
			{Job: 1, Outcome: &split.Outcome{Spine: []job.Expansion{{Children: children, Key: 8}}, Scouts: []split.Scout{{Move: 1, Score: -3}}}},
			{Job: 2, Progress: &progress, Interim: true},
		}},
		&Share{From: "a", Search: 3, Entries: []byte{1}, Store: 6, Probes: []byte{2}, Marks: []byte{3}},
		&Control{Operation: Dump, Cursor: 9},
	}
}

func blank(sample any) any { return reflect.New(reflect.TypeOf(sample).Elem()).Interface() }

func TestMessagesSurviveTheCodec(t *testing.T) {
	for _, want := range samples() {
		got := blank(want)
		if err := Decode(Encode(want), got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v and %v, want %+v", got, err, want)
		}
	}
}

func TestAnyVersionsReportGreets(t *testing.T) {
	var greeting Greeting
	data := Encode(map[string]any{"Version": 9, "Worker": "new", "Results": "of another type", "Novel": []int{1}})
	if err := Decode(data, &greeting); err != nil || greeting.Version != 9 || greeting.Worker != "new" {
		t.Errorf("got %+v and %v", greeting, err)
	}
}

var malformed = [][]byte{
	append([]byte("\x81\xa4Jobs"), 0xdd, 0x7f, 0xff, 0xff, 0xff),    // two billion jobs
	append([]byte("\x81\xa7Settled"), 0xc6, 0x7f, 0xff, 0xff, 0xff), // two gigabytes
	append([]byte("\x81\xa1x"), bytes.Repeat([]byte{0x91}, 1<<16)...),
	{},
}

// decodeAll reads data as each kind of message, and fails if that takes much memory.
func decodeAll(t *testing.T, data []byte) (taken int) {
	var before, after runtime.MemStats
	kinds := samples()
	runtime.ReadMemStats(&before)
	for _, kind := range kinds {
		if Decode(data, blank(kind)) == nil {
			taken++
		}
	}
	runtime.ReadMemStats(&after)
	if after.TotalAlloc-before.TotalAlloc > 1<<20+2000*uint64(len(data)) {
		t.Errorf("%d bytes took %d to decode", len(data), after.TotalAlloc-before.TotalAlloc)
	}
	return taken
}

func TestMalformedMessagesAreRefusedCheaply(t *testing.T) {
	for i, data := range malformed {
		if decodeAll(t, data) > 0 {
			t.Errorf("message %d was taken", i)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, sample := range samples() {
		f.Add(Encode(sample))
	}
	f.Add(malformed[0])
	f.Fuzz(func(t *testing.T, data []byte) { decodeAll(t, data) })
}
