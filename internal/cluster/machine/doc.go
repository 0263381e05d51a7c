// Package machine finds the cores and memory that a process may use, and derives a worker's default sizes.
package machine
