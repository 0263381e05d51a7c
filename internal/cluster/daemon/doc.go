// Package daemon runs a coordinator or a worker as a long-lived process. It opens the ports, joins the
// cluster and rejoins it after faults, logs why it cannot, and serves probes and metrics.
package daemon
