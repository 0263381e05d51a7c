package hashtable

import (
	"context"
	"runtime"
	"slices"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

const hugePage = 2 << 20

// allocate maps memory for count zeroed items, which must hold no pointers. It also returns the mapping,
// to pass to release. The memory is outside the Go heap, so a large table does not raise the garbage
// collector's target.
func allocate[T any](count int64) ([]T, []byte, error) {
	var item T
	size := int(count) * int(unsafe.Sizeof(item))
	mode := mmap.COPY // a private mapping, which Linux can back with huge pages
	if runtime.GOOS == "windows" {
		mode = mmap.RDWR // a copy-on-write view would be committed twice: as a section, and as its copy
	}
	memory, err := mmap.MapRegion(nil, size+hugePage, mode, mmap.ANON, 0)
	if err != nil {
		return nil, nil, err
	}
	aligned := memory[-uintptr(unsafe.Pointer(&memory[0]))%hugePage:][:size]
	adviseHugePages(aligned)
	return unsafe.Slice((*T)(unsafe.Pointer(&aligned[0])), count), memory, nil
}

func warm(ctx context.Context, memory []byte) {
	for chunk := range slices.Chunk(memory, 4*hugePage) {
		if ctx.Err() != nil {
			return
		}
		populate(chunk)
	}
}

func release(memory []byte) {
	if region := mmap.MMap(memory); region != nil {
		_ = region.Unmap() // fails only for memory that is not mapped
	}
}
