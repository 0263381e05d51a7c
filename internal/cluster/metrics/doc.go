// Package metrics serves a coordinator's or a worker's status to Prometheus. It
// counts nothing itself: each scrape reads the status afresh. It may import
// coordinator, worker and wire.
package metrics
