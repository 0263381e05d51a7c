// Package soak plays games on a real cluster while injecting random faults. It checks the moves, the
// clocks, the recovery from each fault, and the processes for leaks. It runs on Linux.
package soak
