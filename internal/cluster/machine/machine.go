package machine

import (
	"runtime"
	"sync"

	"github.com/pbnjay/memory"
)

const (
	megabyte = 1 << 20
	// overhead is the memory that a dedicated worker reserves for everything but the tables.
	overhead = 128 * megabyte
	// hashPerThread is more than a thread fills in a minute.
	hashPerThread = 512 * megabyte
	minTable      = 4 * megabyte
	assumedMemory = 2048 * megabyte // where the system does not say
)

// Machine is what a process may use.
type Machine struct {
	Cores  int
	Memory int64 // bytes
}

// This describes the machine or container that the process runs in.
func This() Machine {
	return withinLimits(Machine{Cores: runtime.NumCPU(), Memory: int64(memory.TotalMemory())})
}

// withinLimits applies the cgroup limits. Cores are rounded down: a thread on a fraction of a core would
// get the whole process throttled, including the goroutines that handle its messages.
func withinLimits(m Machine) Machine {
	if m.Memory <= 0 {
		m.Memory = assumedMemory
	}
	cores, bytes := cgroupLimits()
	if cores < float64(m.Cores) {
		m.Cores = max(1, int(cores))
	}
	if bytes < float64(m.Memory) {
		m.Memory = int64(bytes)
	}
	return m
}

// Tables returns the default sizes, in bytes, of a worker's local table and of its part of the shared one.
// A cgroup's limit may cover other workers and programs, as a machine's memory does, and nothing tells
// whether it will. So the tables take most of the memory only if the user says that it is dedicated.
func (m Machine) Tables(threads int, dedicated bool) (hash, shard int64) {
	hash, shard = min(m.Memory/8, int64(threads)*hashPerThread), m.Memory/16
	if dedicated {
		hash = (m.Memory - overhead) * 2 / 5
		shard = hash
	}
	return max(minTable, hash/megabyte*megabyte), max(minTable, shard/megabyte*megabyte)
}

var reserving sync.Mutex

// Reserve raises GOMAXPROCS to one more than the number of search threads. With a search on every P,
// messages wait 5 ms and timers 18 ms to be scheduled.
func Reserve(searchThreads int) {
	reserving.Lock()
	defer reserving.Unlock()
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), searchThreads+1))
}
