// Package machine finds what a process may use of its host or container, and
// sizes a worker to it. It imports nothing of the project.
package machine
