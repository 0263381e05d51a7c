//go:build !unix

package search

import "time"

// cpuTime falls back on the wall clock.
func cpuTime() time.Duration { return time.Duration(time.Now().UnixNano()) }
