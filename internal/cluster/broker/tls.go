package broker

import (
	"crypto/tls"
	"crypto/x509"

	"github.com/nats-io/nats.go"
)

// TLS describes a client's side of TLS. Its functions are called for every connection, so that renewed
// files take effect. The zero value uses TLS if the broker asks for it, and trusts the system's authorities.
type TLS struct {
	Required    bool
	ServerName  string                         // the name to verify, if not the URL's host
	Authorities func() (*x509.CertPool, error) // nil trusts the system's
	Certificate func() *tls.Certificate        // for a broker that asks for one; may be nil
}

func (t TLS) baseConfig() *tls.Config {
	config := &tls.Config{ServerName: t.ServerName, MinVersion: tls.VersionTLS12}
	if t.Certificate != nil {
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return t.Certificate(), nil }
	}
	return config
}

// option is for a handshake after the server's INFO line, which the NATS library does.
func (t TLS) option(options *nats.Options) error {
	options.Secure, options.TLSConfig, options.RootCAsCB = true, t.baseConfig(), t.Authorities
	return nil
}

// config is for a handshake before the INFO line, which the dialer does.
func (t TLS) config(host string) (config *tls.Config, err error) {
	config = t.baseConfig()
	if config.ServerName == "" {
		config.ServerName = host
	}
	if t.Authorities != nil {
		config.RootCAs, err = t.Authorities()
	}
	return config, err
}
