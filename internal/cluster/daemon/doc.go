// Package daemon runs a coordinator or a worker as a process of its own: it
// listens where it is allowed to, finds and keeps the cluster, says what is
// wrong when it cannot, and serves probes and metrics. It may import the other
// parts of cluster, coordinator, worker, wire, metrics, and api for its errors.
package daemon
