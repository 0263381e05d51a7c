//go:build !amd64 && !arm64

package hashtable

import "unsafe"

func prefetch(unsafe.Pointer) {}
