package gossip

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"strings"
	"syscall"
	"time"
)

const (
	// dialTimeout is longer than the 3 s that Linux takes to report that no host has an address, so a
	// wrong address can be told from a firewall.
	dialTimeout  = 4 * time.Second
	sniffTimeout = 2 * time.Second

	// Windows' own numbers for ECONNREFUSED, ENETUNREACH and EHOSTUNREACH.
	wsaRefused, wsaNoNetwork, wsaNoHost = syscall.Errno(10061), syscall.Errno(10051), syscall.Errno(10065)
)

// Fault is a failure to reach the cluster, with what the user can do about it.
type Fault struct{ Cause, Cure string }

func (f *Fault) Error() string { return f.Cause + ": " + f.Cure }

func faultf(cure, format string, args ...any) *Fault {
	return &Fault{fmt.Sprintf(format, args...), cure}
}

// Probe checks that something listens at an address, and returns the local address of the connection. Its
// error is a *Fault.
func Probe(ctx context.Context, addr netip.AddrPort) (netip.Addr, error) {
	conn, err := dial(ctx, addr.String(), dialTimeout)
	if err != nil {
		return netip.Addr{}, ExplainDial(addr.String(), "gossip", err)
	}
	defer conn.Close()
	return conn.LocalAddr().(*net.TCPAddr).AddrPort().Addr().Unmap(), nil
}

// ExplainDial says why a connection to the named port failed.
func ExplainDial(address, port string, err error) *Fault {
	var dns *net.DNSError
	var network net.Error
	switch {
	case errors.As(err, &dns):
		return faultf("check its spelling, or give an IP address", "the name %s does not resolve (%s)", dns.Name, dns.Err)
	case errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, wsaRefused):
		return faultf("start the coordinator (with --lan, for other machines), and check the address and any firewall",
			"nothing listens at %s, the %s port: the connection was refused", address, port)
	case errors.Is(err, syscall.EHOSTUNREACH) || errors.Is(err, syscall.ENETUNREACH) ||
		errors.Is(err, wsaNoHost) || errors.Is(err, wsaNoNetwork):
		return faultf("check the address against the one that the coordinator printed, that its machine is on, and any firewall",
			"no machine can be reached at %s", address)
	case errors.As(err, &network) && network.Timeout():
		return faultf("if the address is right and its machine is on, a firewall blocks the "+port+" port: open it",
			"no answer from %s", address)
	}
	return faultf("check the address and the network", "cannot connect to %s (%v)", address, err)
}

// explainJoin says why a join failed. memberlist's errors have no types, so it matches their text.
func explainJoin(ctx context.Context, addr netip.AddrPort, err error) *Fault {
	const giveSecret = "set BRETHREN_SECRET or --secret-file to the coordinator's secret"
	switch text := err.Error(); {
	case strings.Contains(text, "no installed keys"):
		return faultf(giveSecret, "wrong secret for the cluster at %s", addr)
	case strings.Contains(text, "encryption is not configured"):
		return faultf(giveSecret, "the cluster at %s needs a secret", addr)
	}
	switch greeting, sniffErr := sniff(ctx, addr); {
	case sniffErr != nil:
		return ExplainDial(addr.String(), "gossip", sniffErr)
	case strings.HasPrefix(greeting, "HTTP/"):
		return faultf(giveGossipPort, "%s is an HTTP port, not the gossip port", addr)
	case strings.HasPrefix(greeting, "INFO "):
		return faultf(giveGossipPort, "%s is the NATS port, not the gossip port", addr)
	case strings.Contains(err.Error(), "remote state is not encrypted") && !strings.HasPrefix(greeting, "SSH-"):
		return faultf("start the coordinator with this secret, or the worker with none (it may come from BRETHREN_SECRET or the config file)",
			"this worker has a secret, and the cluster at %s has none", addr)
	}
	return faultf(giveGossipPort, "%s does not answer as a member of a cluster", addr)
}

var giveGossipPort = fmt.Sprintf("give --join the coordinator's gossip port, %d unless its --gossip says otherwise", DefaultPort)

// sniff identifies a port's protocol: it sends an HTTP request, and returns the first bytes of the reply.
func sniff(ctx context.Context, addr netip.AddrPort) (string, error) {
	conn, err := dial(ctx, addr.String(), dialTimeout)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(sniffTimeout))
	_, _ = io.WriteString(conn, "GET /healthz HTTP/1.0\r\n\r\n")
	start := make([]byte, len("HTTP/"))
	n, _ := io.ReadFull(conn, start)
	return string(start[:n]), nil
}
