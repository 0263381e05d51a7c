//go:build unix

package syzygy

import "golang.org/x/sys/unix"

// adviseRandom turns off read-ahead, which a probe has no use for.
func adviseRandom(mapping []byte) { _ = unix.Madvise(mapping, unix.MADV_RANDOM) }
