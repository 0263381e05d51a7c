//go:build !linux

package hashtable

func populate([]byte) {}
