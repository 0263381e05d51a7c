package hashtable

import "golang.org/x/sys/unix"

// populate faults memory in without changing it. It needs Linux 5.14 or later.
func populate(memory []byte) { _ = unix.Madvise(memory, unix.MADV_POPULATE_WRITE) }
