//go:build !linux

package hashtable

func adviseHugePages([]byte) {}

func populate([]byte) {}
