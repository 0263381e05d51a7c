package hashtable

import "golang.org/x/sys/unix"

// adviseHugePages spares random reads most of their TLB misses, where the kernel agrees.
func adviseHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }

// populate faults memory in without changing it, from Linux 5.14.
func populate(memory []byte) { _ = unix.Madvise(memory, unix.MADV_POPULATE_WRITE) }
