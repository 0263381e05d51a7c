// Package wire holds the messages between a coordinator and its workers, their
// NATS subjects, and the codec. Messages state how things stand, not what has
// changed, and are sent again until they are seen to have arrived: so any may
// be lost, repeated or overtaken. What they carry is internal, and changes with
// Version. The package knows no game, and may import game, job and payload.
package wire
