package machine

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/prometheus/procfs"
)

// cgroupLimits returns the tightest limits of the process's cgroups and their parents, in either version,
// and infinity where there is none. automemlimit gives the hard memory limit. It does not read memory.high,
// above which the kernel stalls a process, and the Go runtime's CPU limit ignores parents and is at least 2.
func cgroupLimits() (cores, bytes float64) {
	cores, bytes = math.Inf(1), math.Inf(1)
	if limit, err := memlimit.FromCgroup(); err == nil {
		bytes = float64(limit)
	}
	for _, dir := range cgroupDirs() {
		bytes = min(bytes, readLimit(dir, "memory.high", 0))
		cores = min(cores,
			quotaInCores(readLimit(dir, "cpu.max", 0), readLimit(dir, "cpu.max", 1)),
			quotaInCores(readLimit(dir, "cpu.cfs_quota_us", 0), readLimit(dir, "cpu.cfs_period_us", 0)))
	}
	return cores, bytes
}

// cgroupDirs lists the folders of the process's cgroups and of their parents, wherever they are mounted.
func cgroupDirs() (dirs []string) {
	mounts, _ := procfs.GetMounts()
	groups, _ := os.ReadFile("/proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3) // hierarchy, controllers, path
		if len(fields) < 3 {
			continue
		}
		controller, _, _ := strings.Cut(fields[1], ",")
		for _, mount := range mounts {
			_, hasController := mount.SuperOptions[controller]
			matches := mount.FSType == "cgroup" && hasController || mount.FSType == "cgroup2" && controller == ""
			group, err := filepath.Rel(mount.Root, fields[2])
			if !matches || err != nil || !filepath.IsLocal(group) {
				continue
			}
			for ; group != "."; group = filepath.Dir(group) {
				dirs = append(dirs, filepath.Join(mount.MountPoint, group))
			}
			dirs = append(dirs, mount.MountPoint)
		}
	}
	return dirs
}

// readLimit reads one field of a cgroup's file. "max", -1 and a missing file are infinite.
func readLimit(dir, name string, field int) float64 {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	if fields := strings.Fields(string(text)); field < len(fields) {
		if n, err := strconv.ParseFloat(fields[field], 64); err == nil && n > 0 {
			return n
		}
	}
	return math.Inf(1)
}

func quotaInCores(quota, period float64) float64 {
	if math.IsInf(period, 1) {
		return period
	}
	return quota / period
}
