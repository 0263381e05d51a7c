package nnue

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestAFileReadsBack(t *testing.T) {
	for _, shape := range []Shape{{Width: 128}, bucketed} {
		path, network := filepath.Join(t.TempDir(), "my.nnue"), randomNetwork(shape, 7)
		if err := network.Save(path); err != nil {
			t.Fatal(err)
		}
		loaded, err := Load(path)
		if err != nil || !reflect.DeepEqual(loaded, network) {
			t.Fatalf("the loaded network differs; error %v", err)
		}
		if loaded.ID() == randomNetwork(shape, 8).ID() {
			t.Errorf("two networks are both %s", loaded.ID())
		}
	}
}

// The ID and the scores are those that the program which wrote the file gave.
func TestAVersion1FileKeepsItsIDAndScores(t *testing.T) {
	network, err := Load("testdata/version1.nnue")
	if err != nil {
		t.Fatal(err)
	}
	var scores []int
	for _, fen := range roots {
		position := parse(t, fen)
		scores = append(scores, int(NewEvaluator(network).Evaluate(&position)))
	}
	if network.ID() != "nnue-880d646a005f" || !slices.Equal(scores, []int{0, 4, -77, -84}) {
		t.Errorf("%s scores %v", network.ID(), scores)
	}
}

func TestBadFilesNameTheirFault(t *testing.T) {
	good := Random(64, 1).encode()
	changed := func(at int) []byte {
		file := bytes.Clone(good)
		file[at] ^= 2
		return file
	}
	gap := randomNetwork(bucketed, 1)
	gap.weights.Kings[31] = 200
	heavy := Random(64, 1)
	heavy.weights.Output[5] = MaxOutputWeight + 1
	for _, c := range []struct {
		file []byte
		want string
	}{
		{nil, "not a Brethren network"},
		{[]byte("some other engine's network"), "not a Brethren network"},
		{good[:14], "ends within its header"},
		{changed(12), "format version 3"},
		{changed(16), "the width is 66"},
		{good[:len(good)-1], "its header calls for"},
		{append(bytes.Clone(good), 0), "its header calls for"},
		{changed(5000), "checksum is wrong"},
		{gap.encode(), "no square for bucket 7"},
		{heavy.encode(), "output weight of 128"},
	} {
		path := filepath.Join(t.TempDir(), "bad.nnue")
		if err := os.WriteFile(path, c.file, 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want %q and the path", err, c.want)
		}
	}
}
