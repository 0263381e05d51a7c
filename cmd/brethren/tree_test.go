package main

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"brethren/internal/analysis/tree"
	"brethren/internal/api"
	"brethren/internal/cluster/private"
	"brethren/internal/front/httpapi"
	"brethren/internal/testkit/testenv"
)

// serveTrees returns the URL of a coordinator that keeps trees.
func serveTrees(t *testing.T) (string, api.Trees) {
	cluster := testenv.Must(private.Start(private.Config{Workers: 2, Threads: 1, Hash: 2 << 20}))
	trees := testenv.Must(tree.Open(tree.Config{Dir: t.TempDir(), Cluster: cluster}))
	server := httptest.NewServer(httpapi.NewHandler(cluster, httpapi.ServerConfig{Trees: trees}))
	t.Cleanup(func() { trees.Close(); cluster.Close(); server.Close() })
	return server.URL, trees
}

func TestTreeCommandsWorkTheSameOnBothKindsOfCluster(t *testing.T) {
	url, _ := serveTrees(t)
	for _, where := range []string{"--state=" + t.TempDir(), "--connect=" + url} {
		dir := t.TempDir()
		repertoire, book := filepath.Join(dir, "white.pgn"), filepath.Join(dir, "white.BIN")
		if err := os.WriteFile(repertoire, []byte("{ \xe9t\xe9 }\r\n1. e4 c5 (1... e5 2. Ke3) 2. Nf3 *\r\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, c := range []struct {
			args   []string
			status int
			want   string
		}{
			{[]string{"list"}, 0, "No trees."},
			{[]string{"grow", "белые", repertoire, "--side", "white", "--depth", "3", "--positions", "5"}, 0, "warning: line 2"},
			{[]string{"grow", "белые", "--moves", "1. e4 c5", "--positions", "3"}, 0, "2. Nf3 *"},
			{[]string{"list"}, 0, "белые  8  "},
			{[]string{"show", "белые", "--json", "--moves", "e2e4"}, 0, `"positions":7,`},
			{[]string{"show", "белые", "--moves", "h4"}, 0, "has not searched this position"},
			{[]string{"show", "белые", "--moves", "h5"}, 2, "move 1"},
			{[]string{"export", "белые"}, 0, "1. e4 { [%eval"},
			{[]string{"export", "белые", "-o", repertoire}, 2, "--force"},
			{[]string{"export", "белые", "-o", book + ".txt"}, 2, "extension"},
			{[]string{"export", "other", "-o", book}, 2, "no tree has the name"},
			{[]string{"export", "белые", "-o", book}, 0, ""},
			{[]string{"stop", "белые"}, 0, "done: 3 new positions"},
			{[]string{"delete", "белые"}, 0, ""},
			{[]string{"show", "белые"}, 2, "no tree has the name"},
			{[]string{"show", ".."}, 2, "cannot name a tree"},
		} {
			run := typeIn(t, "", append(append([]string{"tree"}, c.args...), where)...)
			if run.status != c.status || !strings.Contains(run.stdout+run.stderr, c.want) {
				t.Errorf("%q %s: got %+v, want status %d and %q", c.args, where, run, c.status, c.want)
			}
		}
		if data, err := os.ReadFile(book); len(data) == 0 || len(data)%16 != 0 {
			t.Errorf("the book has %d bytes: %v", len(data), err)
		}
	}
}

func TestCtrlCStopsAGrowthAndShowsTheTree(t *testing.T) {
	url, trees := serveTrees(t)
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		defer interrupt()
		testenv.Eventually(t, "some positions", func() bool {
			summary, _ := trees.TreeSummary(ctx, "t")
			return summary.Positions >= 10
		})
	}()
	run := typeInUntil(ctx, t, "", nil, "tree", "grow", "t", "--depth", "3", "--json", "--connect", url)
	var shown api.TreePosition
	err := json.Unmarshal([]byte(run.stdout), &shown)
	if summary := testenv.Must(trees.TreeSummary(t.Context(), "t")); err != nil || !summary.Growth.Ended() || shown.Positions != summary.Positions {
		t.Errorf("%+v, and the tree is %+v", run, summary)
	}
}

func TestATreeKeepsToItsEngine(t *testing.T) {
	stockfish, state := testenv.Program(t, "stockfish"), "--state="+t.TempDir()
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"--engine", stockfish}, 0, "4 positions, searched by Stockfish"},
		{nil, 2, "grew this tree: give --engine with its program"},
		{[]string{"--engine", "brethren"}, 1, "--mix-engines"},
		{[]string{"--engine", stockfish}, 0, "8 positions, searched by Stockfish"},
		{[]string{"--engine", "brethren", "--mix-engines"}, 0, "12 positions, with mixed scores of Stockfish"},
	} {
		run := typeIn(t, "", append([]string{"tree", "grow", "t", "--depth", "3", "--positions", "4", state}, c.args...)...)
		if run.status != c.status || !strings.Contains(run.stdout+run.stderr, c.want) {
			t.Errorf("%q: got %+v, want status %d and %q", c.args, run, c.status, c.want)
		}
	}
}
