// Package wire holds the messages between a coordinator and its workers, their
// NATS subjects, and the codec. Messages state how things stand, not what has
// changed, and are sent again until they are seen to have arrived: so any may
// be lost, repeated or overtaken. They are the program's own affair, and change
// with Version. The package knows no game, and may import game, job, split and
// hashtable.
package wire
