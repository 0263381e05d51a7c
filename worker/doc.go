// Package worker gives a machine's threads and memory to a cluster. It runs the jobs of the coordinator's
// plan, and reads and writes the shared table. It knows no game and no membership protocol.
package worker
