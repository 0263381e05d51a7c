package hashtable

import (
	"context"
	"slices"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

const hugePage = 2 << 20

// allocate maps count zeroed items, which must hold no pointers. Outside the
// Go heap, a table does not raise the collector's target, so memory stays flat.
// It returns the mapping too, for release.
func allocate[T any](count int64) ([]T, []byte, error) {
	var item T
	size := int(count) * int(unsafe.Sizeof(item))
	memory, err := mmap.MapRegion(nil, size+hugePage, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, nil, err
	}
	aligned := memory[-uintptr(unsafe.Pointer(&memory[0]))%hugePage:][:size]
	adviseHugePages(aligned)
	return unsafe.Slice((*T)(unsafe.Pointer(&aligned[0])), count), memory, nil
}

func warm(ctx context.Context, memory []byte) {
	for stretch := range slices.Chunk(memory, 4*hugePage) {
		if ctx.Err() != nil {
			return
		}
		populate(stretch)
	}
}

func release(memory []byte) {
	if region := mmap.MMap(memory); region != nil {
		_ = region.Unmap() // fails only for memory that is not mapped
	}
}
