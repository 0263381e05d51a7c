package deploy

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"

	"brethren/internal/testkit/testenv"
)

// The README's example for one machine, with all its processes under one limit. Files stand in for the cgroup.
func TestWorkersShareAMemoryLimit(t *testing.T) {
	const limitMB = 1024
	k := &kubelet{Cluster: newLAN(t), t: t}
	pod, root := podSpec{Containers: make([]container, 1)}, filepath.Join(k.Dir, "container")
	pod.Containers[0].Resources.Limits.Memory = strconv.Itoa(limitMB) + "Mi"
	k.makeRoot(root, pod)
	total := 0
	for range 2 {
		command := exec.Command("/brethren", "worker", "--join", "127.0.0.1", "--threads", "1")
		command.Dir, command.Env, command.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Chroot: root}
		worker, err := k.Start(k.CoordinatorHost, "worker", command)
		check(t, err)
		until(t, "the worker's sizes", func() bool { return worker.Stderr.Has("hash_mb", "join=") })
		for _, size := range regexp.MustCompile(`(?:hash|shard)_mb=(\d+)`).FindAllStringSubmatch(worker.Stderr.String(), -1) {
			total += testenv.Must(strconv.Atoi(size[1]))
		}
	}
	if total < limitMB/4 || total > limitMB/2 {
		t.Errorf("two workers' tables take %d of %d MB, want a quarter to a half", total, limitMB)
	}
}
