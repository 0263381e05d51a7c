// Package search is the alpha-beta search of large shogi, as a job.Engine. It
// knows nothing of the cluster, and may import board, variant, game, job and
// hashtable.
package search
