// Package share is what threads on one search tell each other beside table
// entries: marks on moves, and lessons in move ordering. A worker's threads meet
// in a Hub, each through its Port, which also gathers what other workers should
// hear. It does no I/O, and may import game and hashtable.
package share
