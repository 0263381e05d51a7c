package machine

import (
	"runtime"
	"testing"
)

func TestTables(t *testing.T) {
	for _, c := range []struct {
		machine     Machine
		dedicated   bool
		hash, shard int64
	}{
		{Machine{8, 16 << 30}, false, 2048, 1024},
		{Machine{2, 64 << 30}, false, 1024, 4096},
		{Machine{2, 2 << 30}, true, 768, 768},
		{Machine{1, 64 << 20}, true, 4, 4},
	} {
		if hash, shard := c.machine.Tables(c.machine.Cores, c.dedicated); hash != c.hash<<20 || shard != c.shard<<20 {
			t.Errorf("%+v: got %d and %d MB, want %d and %d", c.machine, hash>>20, shard>>20, c.hash, c.shard)
		}
	}
}

func TestReserveOnlyGrows(t *testing.T) {
	before := runtime.GOMAXPROCS(0)
	defer runtime.GOMAXPROCS(before)
	Reserve(before + 2)
	Reserve(1)
	if got := runtime.GOMAXPROCS(0); got != before+3 {
		t.Errorf("GOMAXPROCS is %d, want %d", got, before+3)
	}
}
