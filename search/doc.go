// Package search is the chess alpha-beta search: a principal variation search (PVS) with quiescence,
// pruning, reductions, extensions, move ordering and endgame recognizers. As a job.Engine it searches or
// expands one node at a time. Iterative deepening, time management and the cluster are its callers' work.
package search
