// Package search is the alpha-beta search of large shogi, as a job.Engine. It knows nothing of the
// cluster.
package search
