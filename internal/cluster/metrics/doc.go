// Package metrics serves a coordinator's or a worker's status to Prometheus. Each scrape reads the current
// status.
package metrics
