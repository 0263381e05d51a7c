// Package schedule decides which worker does what. The Scheduler is a state machine with no clock, network
// or goroutine: events and the time go in, and plans for workers and reports for clients come out.
package schedule
