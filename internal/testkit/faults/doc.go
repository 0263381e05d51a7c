// Package faults holds only tests. They inject faults into real coordinators, workers and clients during a
// search, assert what happens, and log how long it took. On a quiet machine, BRETHREN_TIMING=1 runs them
// one at a time and also enforces the documented times.
package faults
