package daemon

import (
	"log/slog"
	"net/netip"

	"brethren/internal/api"
	"brethren/internal/cluster/broker"
	"brethren/internal/cluster/secret"
)

// Config holds the flags that a coordinator and a worker share, as the user typed them.
type Config struct {
	HTTP, Gossip      string
	Advertise         string
	NATS, NATSCreds   string
	TLSCert, TLSKey   string
	TLSCA             string
	NATSCert, NATSKey string
	NATSServerName    string
	Insecure          bool
	Secret            secret.Secret
	Release           string
	Logger            *slog.Logger
}

// mayListen reports whether listening on ip is allowed: beyond loopback it takes a secret or --insecure.
func (c *Config) mayListen(ip netip.Addr) bool {
	return ip.IsLoopback() || c.Secret.IsSet() || c.Insecure
}

func (c *Config) checkListen(flag string, addr netip.AddrPort) error {
	if c.mayListen(addr.Addr()) {
		return nil
	}
	return api.Invalidf("--%s %s would listen beyond loopback with no secret: %s", flag, addr, giveSecret)
}

const giveSecret = "set BRETHREN_SECRET or --secret-file ('brethren coordinator --lan' makes a secret), or pass --insecure"

// brokerClient loads the credentials and certificates for a broker connection.
func (c *Config) brokerClient(name string) (client broker.ClientConfig, err error) {
	client = broker.ClientConfig{URL: c.NATS, Name: name, Logger: c.Logger}
	if c.NATS != "" {
		if err := broker.CheckURL(c.NATS); err != nil {
			return client, api.Invalidf("--nats: %w", err)
		}
	}
	if c.NATSCreds != "" {
		client.Login, err = broker.ReadCredentials(c.NATSCreds)
		if err != nil {
			return client, api.Invalidf("--nats-creds: %w", err)
		}
	}
	client.TLS, err = c.brokerTLS()
	return client, err
}
