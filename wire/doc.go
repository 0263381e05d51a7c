// Package wire holds the messages between a coordinator and its workers, their NATS subjects, and the
// codec. Messages carry the current state, not changes, and are repeated until they are acknowledged, so
// any may be lost, duplicated or reordered. Their contents are internal, and change with Version. The
// package knows no game.
package wire
