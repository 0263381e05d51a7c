// Package share is what the threads of one search exchange: table entries, ABDADA marks and history
// updates. A worker's threads share a Hub. Each uses it through its own Port, which also collects what to
// send to other workers. The package does no I/O.
package share
