//go:build !linux

package worker

// lowerPriority does nothing here: only Linux nices single threads.
func lowerPriority(bool) {}
