// Package bench searches fixed positions to a fixed depth on one thread. Its node count is the
// search's signature, the same on every machine. The positions come from engine games out of
// well-known openings.
package bench
