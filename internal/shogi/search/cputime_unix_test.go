//go:build unix

package search

import (
	"syscall"
	"time"
)

// cpuTime is the processor time that the process has used, which other load on
// the machine hardly changes.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
