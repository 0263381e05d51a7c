// Package job is the one interface between a game's search and the cluster.
// A game expands nodes and searches subtrees; iterative deepening, aspiration,
// the root's move loop, MultiPV, threads and the clock are built on those two
// calls, once, for every game. It may import game, hashtable and share.
package job
