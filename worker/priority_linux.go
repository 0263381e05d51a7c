package worker

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// lowerPriority gives the calling goroutine a niced thread of its own, which
// ends with it.
func lowerPriority(nice bool) {
	if nice {
		runtime.LockOSThread()
		_ = unix.Setpriority(unix.PRIO_PROCESS, unix.Gettid(), 10) // it is only a preference
	}
}
