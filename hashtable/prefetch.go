//go:build amd64 || arm64

package hashtable

import "unsafe"

//go:noescape
func prefetch(address unsafe.Pointer)
