package savefile

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"brethren/hashtable"
	"brethren/internal/analysis/root"
	"brethren/internal/chess/nnue"
	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
	"brethren/internal/testkit/testenv"
	"brethren/search"
)

// firstReleasesSave returns the path of a copy of a file that the first release saved.
func firstReleasesSave(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "e4.save")
	if err := os.WriteFile(path, testenv.Must(os.ReadFile("testdata/e4-v1.save")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAUsersOwnNetworkLeavesTheFirstReleasesFileAlone(t *testing.T) {
	path, own := firstReleasesSave(t), nnue.Random(64, 1).ID()
	saved, cluster := testenv.Must(Open(path)), &table{evaluator: own}
	warning := testenv.Must(saved.Restore(t.Context(), path, cluster))
	if !strings.Contains(warning, "another network") || len(cluster.batches) > 0 {
		t.Errorf("%d batches were loaded, with the warning %q", len(cluster.batches), warning)
	}
	saved.Report.Evaluator = own
	note := testenv.Must(Save(t.Context(), path, new(table), *saved))
	if !bytes.Equal(testenv.Must(os.ReadFile(path)), testenv.Must(os.ReadFile("testdata/e4-v1.save"))) {
		t.Errorf("the file was replaced: %q", note)
	}
}

func TestTheFirstReleasesTableServesTodaysNetwork(t *testing.T) {
	path := firstReleasesSave(t)
	engine := testenv.Must(search.New(search.Config{}))
	defer engine.Close()
	local := testenv.Must(hashtable.New(1 << 20))
	defer local.Close()
	saved := testenv.Must(Open(path))
	at, searcher := testenv.Must(root.Read(&saved.Request)), engine.NewSearcher(share.NewThread(local))
	if err := searcher.SetRoot(&at.Setup); err != nil {
		t.Fatal(err)
	}
	best := job.Node{Path: []game.Move{testenv.Must(at.Board.ParseMove("c5"))}, Depth: 1, Alpha: -game.Infinite, Beta: game.Infinite}
	key, all := testenv.Must(searcher.Expand(best, nil)).Key, len(entriesOf(t, path))

	opensWhole := func(when string) {
		cluster, found, entries := &table{evaluator: engine.Evaluator()}, false, 0
		warning := testenv.Must(testenv.Must(Open(path)).Restore(t.Context(), path, cluster))
		err := hashtable.Unpack([]byte(strings.Join(cluster.batches, "")), func(entry *hashtable.Entry) {
			entries++
			found = found || entry.Key == key && entry.Move != game.NoMove && entry.Eval == game.NoScore
		})
		if err != nil || warning != "" || entries != all || !found {
			t.Errorf("%s: %d of %d entries, the best move's found: %v; %q, %v", when, entries, all, found, warning, err)
		}
	}
	opensWhole("at first")
	saved.Report.Evaluator = engine.Evaluator()
	if note := testenv.Must(Save(t.Context(), path, new(table), *saved)); strings.Contains(note, "alone") {
		t.Error(note)
	}
	opensWhole("after a save over it")
}
