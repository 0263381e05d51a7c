// Package broker runs the embedded NATS server and connects to it, or to an
// external one, with options that suit a search: reconnect for ever, replay
// nothing stale, notice a silent peer in seconds, and never hold up a publisher.
// It may import secret.
package broker
