package hashtable

import "golang.org/x/sys/unix"

// adviseHugePages asks for transparent huge pages, which save random reads most of their TLB misses.
func adviseHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }

// populate faults memory in without changing it. It needs Linux 5.14 or later.
func populate(memory []byte) { _ = unix.Madvise(memory, unix.MADV_POPULATE_WRITE) }
