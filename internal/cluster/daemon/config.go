package daemon

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"log/slog"
	"net/netip"

	"brethren/internal/api"
	"brethren/internal/cluster/broker"
	"brethren/internal/cluster/secret"
	"brethren/internal/textfile"
)

// Config holds the flags that a coordinator and a worker share, as the user typed them.
type Config struct {
	HTTP, Gossip    string
	Advertise       string
	NATS, NATSCreds string
	TLSCert, TLSKey string
	TLSCA           string
	Insecure        bool
	Secret          secret.Secret
	Release         string
	Logger          *slog.Logger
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

// serverTLS is nil unless a certificate is given.
func (c *Config) serverTLS() (*tls.Config, error) {
	if c.TLSCert == "" && c.TLSKey == "" {
		return nil, nil
	}
	if c.TLSCert == "" || c.TLSKey == "" {
		return nil, api.Invalidf("--tls-cert and --tls-key go together")
	}
	certificate, certErr := textfile.ReadFile(c.TLSCert)
	key, keyErr := textfile.ReadFile(c.TLSKey)
	pair, pairErr := tls.X509KeyPair([]byte(certificate), []byte(key))
	if err := cmp.Or(certErr, keyErr, pairErr); err != nil {
		return nil, api.Invalidf("--tls-cert %s and --tls-key %s: %w", c.TLSCert, c.TLSKey, err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, nil
}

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
	if c.TLSCA != "" {
		text, err := textfile.ReadFile(c.TLSCA)
		if err != nil {
			return client, api.Invalidf("--tls-ca: %w", err)
		}
		client.TLS = &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
		if !client.TLS.RootCAs.AppendCertsFromPEM([]byte(text)) {
			return client, api.Invalidf("--tls-ca: %s holds no PEM certificate", c.TLSCA)
		}
	}
	return client, nil
}
