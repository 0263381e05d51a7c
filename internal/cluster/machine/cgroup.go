package machine

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

const cgroupMount = "sys/fs/cgroup"

// cgroupLimits returns the tightest limits of the process's control groups and
// their parents, in either version, and infinity where there is none. The Go
// runtime reads the CPU limit too, but rounds it up, and to at least 2.
func cgroupLimits(root fs.FS) (cores, bytes float64) {
	cores, bytes = math.Inf(1), math.Inf(1)
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}
		controllers := strings.Split(fields[1], ",")
		for _, group := range withParents(fields[2]) {
			read := func(name string, field int) float64 {
				return number(root, path.Join(cgroupMount, fields[1], group, name), field)
			}
			switch {
			case fields[1] == "":
				cores = min(cores, share(read("cpu.max", 0), read("cpu.max", 1)))
				bytes = min(bytes, read("memory.max", 0))
			case slices.Contains(controllers, "cpu"):
				cores = min(cores, share(read("cpu.cfs_quota_us", 0), read("cpu.cfs_period_us", 0)))
			case slices.Contains(controllers, "memory"):
				bytes = min(bytes, read("memory.limit_in_bytes", 0))
			}
		}
	}
	return cores, bytes
}

func withParents(group string) []string {
	groups := []string{"/"}
	for group = path.Clean("/" + group); group != "/"; group = path.Dir(group) {
		groups = append(groups, group)
	}
	return groups
}

// number reads a field of a file. "max", -1 and a missing file are infinite.
func number(root fs.FS, name string, field int) float64 {
	text, _ := fs.ReadFile(root, name)
	if fields := strings.Fields(string(text)); field < len(fields) {
		if n, err := strconv.ParseFloat(fields[field], 64); err == nil && n > 0 {
			return n
		}
	}
	return math.Inf(1)
}

func share(quota, period float64) float64 {
	if math.IsInf(period, 1) {
		return period
	}
	return quota / period
}
