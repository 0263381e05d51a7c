package faults

import (
	"regexp"
	"strconv"
	"testing"
)

func TestTheScalingBenchmarkOnUnequalMachines(t *testing.T) {
	h, _ := startHarness(t, needs{}, "b")
	h.worker("a", "--max-nps", strconv.Itoa(workerNPS/10))
	h.untilShardsAssigned("a", "b")
	h.exit(h.analyse("--detach"), 0)
	benchmark, err := h.StartClient(nil, "bench", "scaling", "--positions", "1", "--depth", "8", "--deeper", "0", "--solve-time", "100ms")
	h.check(err)
	h.exit(benchmark, 0)
	if table := benchmark.Stdout.String(); !regexp.MustCompile(`(?s)^Workers[^\n]*\nTime to solution.*Size 1: b\nSize 2: b, a\n`).MatchString(table) {
		t.Errorf("the time to solution is not first, or the baseline is not the faster worker:\n%s", table)
	}
	if !benchmark.Stderr.Has("something else used the cluster") {
		t.Error("there is no warning of the detached search")
	}
}
