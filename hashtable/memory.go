package hashtable

import (
	"context"
	"runtime"
	"slices"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"brethren/internal/hugepage"
)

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
	memory, err := mmap.MapRegion(nil, size+hugepage.Size, mode, mmap.ANON, 0)
	if err != nil {
		return nil, nil, err
	}
	return hugepage.Place[T](memory, int(count)), memory, nil
}

func warm(ctx context.Context, memory []byte) {
	for chunk := range slices.Chunk(memory, 4*hugepage.Size) {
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
