// Package payload is what the wire's messages carry: jobs, their results, and
// counts of effort. It changes with wire.Version, and may import game, job and
// split.
package payload
