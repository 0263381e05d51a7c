package savefile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"brethren/hashtable"
	"brethren/internal/analysis/root"
	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/testkit/testenv"
)

// table is the part of a cluster that a file touches.
type table struct {
	api.Cluster
	evaluator string
	batches   []string
	fault     error
}

func (t *table) Status(context.Context) (api.Status, error) {
	return api.Status{Evaluator: t.evaluator}, nil
}

func (t *table) Load(_ context.Context, packed []byte) error {
	t.batches = append(t.batches, string(packed))
	return nil
}

func (t *table) Dump(_ context.Context, batch func([]byte) error) error {
	for _, packed := range t.batches {
		if err := batch([]byte(packed)); err != nil {
			return err
		}
	}
	return t.fault
}

func analysisOf(move string, depth int) Analysis {
	request := api.Request{Position: api.Position{Moves: []string{move}}}
	lines := []api.Line{{Move: "a7a6", PV: []string{"a7a6"}}}
	return Analysis{request, api.Report{Type: api.Result, FEN: testenv.Must(root.Read(&request)).FEN, Depth: depth, Evaluator: "net", Lines: lines}}
}

// entry packs a table entry that no draw can have caused.
func entry(key uint64, depth game.Depth) string {
	return string(hashtable.Pack(nil, &hashtable.Entry{Key: key << 32, Depth: depth, Score: 100, Bound: game.Exact}))
}

var one, two = entry(1, 5), entry(2, 5)

func entriesOf(t *testing.T, path string) (entries []string) {
	cluster := new(table)
	testenv.Must(testenv.Must(Open(path)).Restore(t.Context(), path, cluster))
	for chunk := range slices.Chunk([]byte(strings.Join(cluster.batches, "")), hashtable.PackedSize) {
		entries = append(entries, string(chunk))
	}
	return entries
}

func saveFirst(t *testing.T) (path string, data []byte) {
	path = filepath.Join(t.TempDir(), "a.save")
	_, err := Save(t.Context(), path, &table{batches: []string{one, "", two}}, analysisOf("e4", 9))
	if err == nil {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path, data
}

func TestEntriesComeBackOnlyForTheSameNetwork(t *testing.T) {
	path, _ := saveFirst(t)
	analysis, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	for evaluator, want := range map[string][]string{"net": {one, two}, "other": nil} {
		cluster := &table{evaluator: evaluator}
		warning, err := analysis.Restore(t.Context(), path, cluster)
		if err != nil || !slices.Equal(cluster.batches, want) || strings.Contains(warning, "another network") != (want == nil) {
			t.Errorf("%s: %v, %q, %v", evaluator, cluster.batches, warning, err)
		}
	}
}

func TestEveryCutAndEveryChangedByteIsRefused(t *testing.T) {
	path, data := saveFirst(t)
	for i := range data {
		changed := slices.Clone(data)
		changed[i] ^= 0x10
		for _, damaged := range [][]byte{data[:i], changed} {
			if err := os.WriteFile(path, damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			if _, err := Open(path); api.KindOf(err) != api.Invalid {
				t.Fatalf("damage at byte %d: %v", i, err)
			}
		}
	}
}

func TestASaveLosesNothing(t *testing.T) {
	path, first := saveFirst(t)
	for _, c := range []struct {
		analysis Analysis
		says     string
	}{{analysisOf("e4", 8), "a.save.2, and left"}, {analysisOf("d4", 20), "a.save.3, and left"}} {
		if note, err := Save(t.Context(), path, &table{}, c.analysis); err != nil || !strings.Contains(note, c.says) {
			t.Errorf("%q, %v", note, err)
		}
	}
	if now, _ := os.ReadFile(path); !slices.Equal(now, first) {
		t.Fatal("the first save has changed")
	}
	if note, err := Save(t.Context(), path, &table{}, analysisOf("e4", 10)); err != nil || !strings.HasSuffix(note, "a.save") {
		t.Errorf("a deeper save: %q, %v", note, err)
	}
}

func TestASaveNeverKnowsLessThanTheOneThatItReplaces(t *testing.T) {
	path, _ := saveFirst(t)
	restarted := &table{batches: []string{entry(1, 9), entry(2, 3), entry(3, 4)}}
	for range 2 { // the file does not grow with each save
		testenv.Must(Save(t.Context(), path, restarted, analysisOf("e4", 10)))
		if got, want := entriesOf(t, path), append(slices.Clone(restarted.batches), two); !slices.Equal(got, want) {
			t.Errorf("after a worker's restart the entries are %q, want %q", got, want)
		}
	}
	note, err := Save(t.Context(), path, &table{fault: errors.New("gone")}, analysisOf("e4", 11))
	if err != nil || !strings.Contains(note, "gone") || testenv.Must(Open(path)).Report.Depth != 11 || len(entriesOf(t, path)) != 4 {
		t.Errorf("with the cluster down: %q, %v", note, err)
	}
}

// The file was written by the first release.
func TestAFileOfTheFirstReleaseOpensWhole(t *testing.T) {
	const path = "testdata/e4-v1.save"
	saved := testenv.Must(Open(path))
	request := saved.Request
	if reason := saved.Resume(&request); reason != "" || request.Resume.Depth != 7 || len(request.Resume.Lines) != 2 || len(entriesOf(t, path)) < 50 {
		t.Errorf("%q, %+v, %d entries", reason, request.Resume, len(entriesOf(t, path)))
	}
}

func TestAClusterWithoutWorkersCostsNoTable(t *testing.T) {
	path, _ := saveFirst(t)
	nameless := analysisOf("e4", 10)
	nameless.Report.Evaluator = ""
	testenv.Must(Save(t.Context(), path, &table{fault: errors.New("no workers")}, nameless))
	saved := testenv.Must(Open(path))
	if saved.Report.Depth != 10 || saved.Report.Evaluator != "net" {
		t.Errorf("the file now has %+v", saved.Report)
	}
	saved.Report.Evaluator = "" // as the first release left it
	cluster := &table{evaluator: "net"}
	if warning := testenv.Must(saved.Restore(t.Context(), path, cluster)); warning != "" || len(cluster.batches) != 2 {
		t.Errorf("%d batches were loaded, with the warning %q", len(cluster.batches), warning)
	}
}
