// Package hugepage asks for transparent huge pages, which save random reads most of their TLB misses.
// It has an effect only on Linux.
package hugepage

import "unsafe"

// Size is the bytes in a huge page.
const Size = 2 << 20

// Place returns count items in zeroed memory that has Size bytes to spare. They start at a huge page,
// and must hold no pointers.
func Place[T any](memory []byte, count int) []T {
	var item T
	aligned := memory[-uintptr(unsafe.Pointer(&memory[0]))%Size:][:count*int(unsafe.Sizeof(item))]
	advise(aligned)
	return unsafe.Slice((*T)(unsafe.Pointer(&aligned[0])), count)
}

// Make is Place on the Go heap.
func Make[T any](count int) []T {
	var item T
	return Place[T](make([]byte, count*int(unsafe.Sizeof(item))+Size), count)
}
