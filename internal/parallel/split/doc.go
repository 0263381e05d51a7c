// Package split turns the search of a position into jobs, and their outcomes
// into lines: iterative deepening, aspiration, MultiPV, the Young Brothers Wait
// tree along the PV, and the use of a game's clock. Deepening is a state
// machine without I/O. The coordinator spreads its jobs over workers; a worker
// with a whole position, and Serial, run them one after another. It may import
// game, job and hashtable.
package split
