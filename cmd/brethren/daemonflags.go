package main

import (
	"github.com/spf13/cobra"

	"brethren/internal/cluster/daemon"
	"brethren/internal/cluster/secret"
)

// addDaemonFlags adds the flags that mean the same to a coordinator and a worker.
func addDaemonFlags(command *cobra.Command, config *daemon.Config) {
	flags := command.Flags()
	flags.StringVar(&config.Advertise, "advertise", "", "the `host` by which others should reach this machine")
	flags.BoolVar(&config.Insecure, "insecure", false, "listen beyond loopback with no secret")
	flags.StringVar(&config.NATSCreds, "nats-creds", "", "an external NATS server's credentials: a .creds or NKey seed `file`")
	flags.StringVar(&config.NATSCert, "nats-cert", "", "the client certificate for a NATS server that asks for one, in this PEM `file` (default: --tls-cert)")
	flags.StringVar(&config.NATSKey, "nats-key", "", "the PEM `file` with that client certificate's key")
	flags.StringVar(&config.NATSServerName, "nats-server-name", "", "the `name` that the broker's certificate must hold (default: the host in its URL)")
	flags.StringVar(&config.TLSCert, "tls-cert", "", "serve TLS with the certificate in this PEM `file`")
	flags.StringVar(&config.TLSKey, "tls-key", "", "the PEM `file` with that certificate's key")
	flags.StringVar(&config.TLSCA, "tls-ca", "", "require TLS of the broker, and trust the authority in this PEM `file`")
}

// completeDaemon fills in the settings that come from the global flags.
func completeDaemon(command *cobra.Command, config *daemon.Config) error {
	text, err := readSecret(command)
	config.Secret, config.Release, config.Logger = secret.New(text), version(), newLogger(command)
	return err
}
