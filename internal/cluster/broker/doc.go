// Package broker runs the embedded NATS server, and connects to it or to an external one. Connections
// retry forever, never resend old messages, detect a silent peer within seconds, and never block a
// publisher.
package broker
