package secret

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestKeysDifferByPurposeAndSecret(t *testing.T) {
	a, b := New("one"), New("two")
	if bytes.Equal(a.GossipKey(), a.BrokerSeed()) || bytes.Equal(a.GossipKey(), b.GossipKey()) || len(a.GossipKey()) != 32 {
		t.Error("want a different key of 32 bytes for each purpose and secret")
	}
	if !bytes.Equal(a.GossipKey(), New(" one\r\n").GossipKey()) {
		t.Error("the space around a secret changed its key")
	}
	if none := New("\n"); none.IsSet() || none.GossipKey() != nil {
		t.Error("a blank counts as a secret")
	}
}

func TestItNeverPrints(t *testing.T) {
	holder := struct{ Public, private Secret }{New("hunter2"), New("hunter2")}
	var out bytes.Buffer
	fmt.Fprintf(&out, "%v %+v %#v %s", holder, holder, holder, holder.Public)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "a", holder, "b", holder.Public)
	if strings.Contains(out.String(), "hunter2") {
		t.Errorf("it shows in %s", &out)
	}
}

func TestKeepMakesOneSecret(t *testing.T) {
	path := filepath.Join(t.TempDir(), "secret")
	made, err := LoadOrCreate(path)
	if err != nil || len(made.Reveal()) < 26 {
		t.Fatalf("made a secret of %d characters: %v", len(made.Reveal()), err)
	}
	if again, err := LoadOrCreate(path); err != nil || again.Reveal() != made.Reveal() {
		t.Errorf("the second call gave another secret, or %v", err)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file's mode is %v", info.Mode())
	}
}
