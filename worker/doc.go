// Package worker gives a machine's threads and memory to a cluster. It runs the
// jobs of the coordinator's plan, and feeds and reads the shared table. It knows
// no game and no membership protocol: it may import wire, payload, hashtable,
// share, game, job and split.
package worker
