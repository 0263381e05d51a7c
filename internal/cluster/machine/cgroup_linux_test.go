package machine

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

var host = Machine{Cores: 16, Memory: 64 << 30}

// With TEST_ROOT, the test binary prints the limits that it finds under that root folder.
func TestMain(m *testing.M) {
	root := os.Getenv("TEST_ROOT")
	if root == "" {
		os.Exit(m.Run())
	}
	if err := syscall.Chroot(root); err != nil {
		panic(err)
	}
	fmt.Print(withinLimits(host))
}

func TestLimits(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("chroot needs root")
	}
	const groups, mounts = "proc/self/cgroup", "proc/self/mountinfo"
	const version2 = "30 20 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n"
	version1 := func(root, dir, controllers string) string {
		return fmt.Sprintf("31 20 0:27 %s /sys/fs/cgroup/%s rw - cgroup cgroup rw,%s\n", root, dir, controllers)
	}
	for name, c := range map[string]struct {
		files map[string]string
		want  Machine
	}{
		"no control groups": {nil, host},
		"no limits": {map[string]string{
			groups: "0::/\n", mounts: version2, "sys/fs/cgroup/cpu.max": "max 100000\n", "sys/fs/cgroup/memory.max": "max\n",
		}, host},
		"a pod": {map[string]string{
			groups: "0::/\n", mounts: version2, "sys/fs/cgroup/cpu.max": "350000 100000\n", "sys/fs/cgroup/memory.max": "2147483648\n",
		}, Machine{3, 2 << 30}},
		"half a core and memory.high on a systemd slice": {map[string]string{
			groups: "0::/a.slice/b.service\n", mounts: version2,
			"sys/fs/cgroup/a.slice/cpu.max":              "50000 100000\n",
			"sys/fs/cgroup/a.slice/memory.high":          "1073741824\n",
			"sys/fs/cgroup/a.slice/b.service/cpu.max":    "max 100000\n",
			"sys/fs/cgroup/a.slice/b.service/memory.max": "2147483648\n",
		}, Machine{1, 1 << 30}},
		"version 1, mounted at the container's group": {map[string]string{
			groups: "4:memory:/docker/1\n2:cpu,cpuacct:/docker/1\n",
			mounts: version1("/docker/1", "memory", "memory") + version1("/docker/1", "cpu,cpuacct", "cpu,cpuacct"),
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us":  "200000\n",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "100000\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes":  "1073741824\n",
		}, Machine{2, 1 << 30}},
		"version 1, mounted under another name, with a parent's limit": {map[string]string{
			groups: "4:memory:/docker/1\n2:cpuacct,cpu:/docker/1\n",
			mounts: version1("/docker/1", "memory", "memory") + version1("/", "cpu", "cpu,cpuacct"),
			"sys/fs/cgroup/cpu/docker/1/cpu.cfs_quota_us":  "400000\n",
			"sys/fs/cgroup/cpu/docker/1/cpu.cfs_period_us": "100000\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes":   "9223372036854771712\n",
			"sys/fs/cgroup/memory/memory.stat":             "hierarchical_memory_limit 1073741824\n",
		}, Machine{4, 1 << 30}},
		"version 1 with no limits": {map[string]string{
			groups: "4:memory:/\n2:cpu:/\n", mounts: version1("/", "memory", "memory") + version1("/", "cpu", "cpu"),
			"sys/fs/cgroup/cpu/cpu.cfs_quota_us":         "-1\n",
			"sys/fs/cgroup/cpu/cpu.cfs_period_us":        "100000\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
		}, host},
	} {
		root := t.TempDir()
		for path, text := range c.files {
			path = filepath.Join(root, path)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
				t.Fatal(err)
			}
		}
		child := exec.Command(os.Args[0])
		child.Env = []string{"TEST_ROOT=" + root, "GORACE=atexit_sleep_ms=0"}
		if got, err := child.Output(); err != nil || string(got) != fmt.Sprint(c.want) {
			t.Errorf("%s: got %s, %v; want %v", name, got, err, c.want)
		}
	}
}
