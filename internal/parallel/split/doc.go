// Package split turns the search of a position into jobs, and their outcomes into lines. It holds
// iterative deepening, aspiration windows, MultiPV, the Young Brothers Wait (YBWC) tree along the PV, and
// time management. Deepening is a state machine without I/O. The coordinator spreads its jobs over
// workers, and Loop runs them one after another.
package split
