// Package job is the one interface between a game's search and the cluster. A game expands nodes and
// searches subtrees. Iterative deepening, aspiration windows, the root's move loop, MultiPV, threads and
// time management are built on those two calls, once, for every game.
package job
