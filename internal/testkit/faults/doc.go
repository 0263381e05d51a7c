// Package faults holds only tests: real coordinators, workers and clients, with
// something done to them in the middle of a search. They assert what happens, and
// log how long it took. BRETHREN_TIMING=1, for a quiet machine, runs them one at
// a time and holds them to the documented times as well.
package faults
