// Package hashtable holds the transposition tables: the lock-free local Table that a worker's threads
// share, and the Shard that keeps a worker's part of the cluster's distributed table. It does no I/O.
package hashtable
