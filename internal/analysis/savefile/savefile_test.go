package savefile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"brethren/internal/api"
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

func analysisOf(fen string, depth int) Analysis {
	return Analysis{Report: api.Report{Type: api.Result, FEN: fen, Depth: depth, Evaluator: "net", Lines: []api.Line{{Move: "e2e4"}}}}
}

func saveFirst(t *testing.T) (path string, data []byte) {
	path = filepath.Join(t.TempDir(), "a.save")
	_, err := Save(t.Context(), path, &table{batches: []string{"one", "", "two"}}, analysisOf("a", 9))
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
	for evaluator, want := range map[string][]string{"net": {"one", "two"}, "other": nil} {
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
	if _, err := Save(t.Context(), path, &table{fault: errors.New("gone")}, analysisOf("a", 10)); err == nil {
		t.Error("a failed dump was saved")
	}
	for _, c := range []struct {
		analysis Analysis
		says     string
	}{{analysisOf("a", 8), "a.save.2, and left"}, {analysisOf("b", 20), "a.save.3, and left"}} {
		if note, err := Save(t.Context(), path, &table{}, c.analysis); err != nil || !strings.Contains(note, c.says) {
			t.Errorf("%q, %v", note, err)
		}
	}
	if now, _ := os.ReadFile(path); !slices.Equal(now, first) {
		t.Fatal("the first save has changed")
	}
	if note, err := Save(t.Context(), path, &table{}, analysisOf("a", 10)); err != nil || !strings.HasSuffix(note, "a.save") {
		t.Errorf("a deeper save: %q, %v", note, err)
	}
}
