// Package soak plays games on a real cluster while random faults strike it, and
// judges the moves, the clocks, the recoveries and the growth of its processes.
// It runs on Linux. It may import rig, uciclient, chess and nnue.
package soak
