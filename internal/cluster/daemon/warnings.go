package daemon

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"brethren/internal/cluster/broker"
	"brethren/internal/cluster/gossip"
	"brethren/wire"
)

// warningInterval is the time between warnings about a fault that persists.
const warningInterval = 30 * time.Second

// warningLog logs each fault at most once per warningInterval, however often a retry runs into it.
type warningLog struct {
	logger *slog.Logger

	mu     sync.Mutex
	warned map[string]time.Time // by cause
}

func newWarningLog(logger *slog.Logger) *warningLog {
	return &warningLog{logger: logger, warned: map[string]time.Time{}}
}

func (t *warningLog) warn(message string, err error) {
	fault := &gossip.Fault{Cause: err.Error()}
	errors.As(err, &fault)
	t.mu.Lock()
	defer t.mu.Unlock()
	for cause, when := range t.warned {
		if time.Since(when) > warningInterval {
			delete(t.warned, cause)
		}
	}
	if _, recent := t.warned[fault.Cause]; !recent {
		t.warned[fault.Cause] = time.Now()
		t.logger.Warn(message, "cause", fault.Cause, "cure", fault.Cure)
	}
}

// explainBroker says why a broker cannot be used.
func explainBroker(urls string, embedded bool, err error) *gossip.Fault {
	urls = broker.Redact(urls)
	var certificate *tls.CertificateVerificationError
	refused := errors.Is(err, nats.ErrAuthorization) || errors.Is(err, nats.ErrAuthExpired) ||
		errors.Is(err, nats.ErrNkeysNotSupported) || strings.Contains(strings.ToLower(err.Error()), nats.AUTHORIZATION_ERR)
	switch {
	case errors.As(err, &certificate):
		return &gossip.Fault{Cause: fmt.Sprintf("the certificate of the broker at %s is not trusted (%v)", urls, certificate.Err),
			Cure: "give --tls-ca the authority's certificate, and check that the broker's certificate names that host, or give --nats-server-name"}
	case errors.Is(err, broker.ErrSilent):
		return &gossip.Fault{Cause: fmt.Sprintf("the broker at %s accepts connections, but does not answer", urls),
			Cure: "check that it is not frozen or overloaded, and that this is the NATS server's client port"}
	case errors.Is(err, nats.ErrTLS) || strings.Contains(err.Error(), "remote error: tls:"):
		return &gossip.Fault{Cause: fmt.Sprintf("the broker at %s refused the TLS connection (%v)", urls, err),
			Cure: "if it verifies clients, give --nats-cert and --nats-key a certificate that it trusts"}
	case errors.Is(err, nats.ErrSecureConnWanted):
		return &gossip.Fault{Cause: fmt.Sprintf("the broker at %s offers no TLS", urls),
			Cure: "give the broker a certificate, or leave out --tls-ca and tls://"}
	case refused && embedded:
		return &gossip.Fault{Cause: fmt.Sprintf("the broker at %s refused the cluster's secret", urls),
			Cure: "check that the address leads to the coordinator, and not to another NATS server"}
	case refused:
		return &gossip.Fault{Cause: fmt.Sprintf("the broker at %s refused the credentials", urls),
			Cure: "give --nats-creds a credentials file that it accepts"}
	}
	if _, isNetwork := errors.AsType[net.Error](err); !isNetwork {
		return &gossip.Fault{Cause: fmt.Sprintf("cannot use the broker at %s (%v)", urls, err), Cure: "see the broker's log"}
	}
	fault := gossip.ExplainDial(urls, "NATS", err)
	if !embedded {
		fault.Cure = "check that the NATS server runs, that the address is right, and that no firewall blocks its port"
	}
	return fault
}

// explainVersion says why two members cannot work together, and is nil if they can.
func explainVersion(self, other gossip.Member) *gossip.Fault {
	if other.Wire == wire.Version {
		return nil
	}
	return &gossip.Fault{
		Cause: fmt.Sprintf("%s at %s runs another version: %s (wire %d), against %s (wire %d) here",
			other.Name, other.Addr, other.Release, other.Wire, self.Release, self.Wire),
		Cure: "install the same version of brethren on both",
	}
}
