package nnue

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestAFileReadsBack(t *testing.T) {
	path, network := filepath.Join(t.TempDir(), "my.nnue"), Random(128, 7)
	if err := network.Save(path); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(path)
	if err != nil || !reflect.DeepEqual(loaded, network) {
		t.Fatalf("the loaded network differs; error %v", err)
	}
	if loaded.ID() == Random(128, 8).ID() {
		t.Errorf("two networks are both %s", loaded.ID())
	}
}

func TestBadFilesNameTheirFault(t *testing.T) {
	good := Random(64, 1).encode()
	changed := func(at int) []byte {
		file := bytes.Clone(good)
		file[at] ^= 2
		return file
	}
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
