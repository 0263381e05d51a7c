package machine

import (
	"runtime"
	"testing"
	"testing/fstest"
)

func TestLimits(t *testing.T) {
	host := Machine{Cores: 16, Memory: 64 << 30}
	for name, c := range map[string]struct {
		files map[string]string
		want  Machine
	}{
		"no control groups": {nil, host},
		"no limits": {map[string]string{
			"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/cpu.max": "max 100000\n", "sys/fs/cgroup/memory.max": "max\n",
		}, host},
		"a pod": {map[string]string{
			"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/cpu.max": "350000 100000\n", "sys/fs/cgroup/memory.max": "2147483648\n",
		}, Machine{3, 2 << 30, true}},
		"half a core on a systemd slice": {map[string]string{
			"proc/self/cgroup":                        "0::/a.slice/b.service\n",
			"sys/fs/cgroup/a.slice/cpu.max":           "50000 100000\n",
			"sys/fs/cgroup/a.slice/b.service/cpu.max": "max 100000\n",
		}, Machine{1, 64 << 30, false}},
		"version 1, mounted at the container's group": {map[string]string{
			"proc/self/cgroup":                            "4:memory:/docker/1\n2:cpu,cpuacct:/docker/1\n",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us":  "200000\n",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "100000\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes":  "1073741824\n",
		}, Machine{2, 1 << 30, true}},
		"version 1 with no limits": {map[string]string{
			"proc/self/cgroup":                           "4:memory:/\n2:cpu:/\n",
			"sys/fs/cgroup/cpu/cpu.cfs_quota_us":         "-1\n",
			"sys/fs/cgroup/cpu/cpu.cfs_period_us":        "100000\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
		}, host},
	} {
		root := fstest.MapFS{}
		for path, text := range c.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := limit(host, root); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestTables(t *testing.T) {
	for _, c := range []struct {
		machine     Machine
		hash, shard int64
	}{
		{Machine{8, 16 << 30, false}, 2048, 1024},
		{Machine{2, 64 << 30, false}, 1024, 4096},
		{Machine{2, 2 << 30, true}, 768, 768},
		{Machine{1, 64 << 20, true}, 4, 4},
	} {
		if hash, shard := c.machine.Tables(c.machine.Cores); hash != c.hash<<20 || shard != c.shard<<20 {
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
