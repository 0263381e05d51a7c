package daemon

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"sync"

	"brethren/internal/api"
	"brethren/internal/cluster/broker"
	"brethren/internal/textfile"
)

// serverTLS returns nil unless a certificate is given.
func (c *Config) serverTLS() (*tls.Config, error) {
	certificate, err := c.openKeyPair("tls", c.TLSCert, c.TLSKey)
	if certificate == nil {
		return nil, err
	}
	return &tls.Config{
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return certificate(), nil },
		MinVersion:     tls.VersionTLS12,
	}, nil
}

func (c *Config) brokerTLS() (config broker.TLS, err error) {
	config = broker.TLS{Required: c.TLSCA+c.NATSCert+c.NATSServerName != "", ServerName: c.NATSServerName}
	if c.TLSCA != "" {
		config.Authorities = func() (*x509.CertPool, error) { return readAuthorities(c.TLSCA) }
		if _, err := config.Authorities(); err != nil {
			return config, api.Invalidf("--tls-ca: %w", err)
		}
	}
	if c.NATSCert+c.NATSKey != "" {
		config.Certificate, err = c.openKeyPair("nats", c.NATSCert, c.NATSKey)
	} else {
		config.Certificate, err = c.openKeyPair("tls", c.TLSCert, c.TLSKey)
	}
	return config, err
}

func readAuthorities(path string) (*x509.CertPool, error) {
	text, err := textfile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM([]byte(text)) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return pool, nil
}

// openKeyPair checks the files of --PREFIX-cert and --PREFIX-key, and returns a function that gives their
// current certificate. It returns nil if neither flag is set.
func (c *Config) openKeyPair(prefix, certFile, keyFile string) (func() *tls.Certificate, error) {
	if certFile == "" && keyFile == "" {
		return nil, nil
	}
	if certFile == "" || keyFile == "" {
		return nil, api.Invalidf("--%s-cert and --%[1]s-key go together", prefix)
	}
	pair, warnings := &keyPair{certFile: certFile, keyFile: keyFile}, newWarningLog(c.Logger)
	if _, err := pair.load(); err != nil {
		return nil, api.Invalidf("--%s-cert %s and --%s-key %s: %w", prefix, certFile, prefix, keyFile, err)
	}
	return func() *tls.Certificate {
		certificate, err := pair.load()
		if err != nil {
			warnings.warn("cannot load the renewed certificate; using the previous one", fmt.Errorf("%s: %w", certFile, err))
		}
		return certificate
	}, nil
}

// keyPair is a certificate and its key, in files that may be renewed at any time.
type keyPair struct {
	certFile, keyFile string

	mu          sync.Mutex
	text        string // both files, as last parsed
	certificate *tls.Certificate
}

// load reads the files, and parses them if they have changed. On an error, as when only one of the two has
// been replaced so far, it also returns the last good certificate.
func (p *keyPair) load() (*tls.Certificate, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	certificate, certErr := textfile.ReadFile(p.certFile)
	key, keyErr := textfile.ReadFile(p.keyFile)
	if err := cmp.Or(certErr, keyErr); err != nil || p.certificate != nil && certificate+key == p.text {
		return p.certificate, err
	}
	parsed, err := tls.X509KeyPair([]byte(certificate), []byte(key))
	if err == nil {
		p.text, p.certificate = certificate+key, &parsed
	}
	return p.certificate, err
}
