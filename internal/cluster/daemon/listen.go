package daemon

import (
	"context"
	"crypto/tls"
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"brethren/internal/api"
	"brethren/internal/cluster/broker"
	"brethren/internal/cluster/gossip"
)

// listenConfig holds a coordinator's resolved flags: where it listens, and the address that it advertises.
type listenConfig struct {
	http, gossip, nats netip.AddrPort
	host               string     // the value of --advertise, else ip as text
	ip                 netip.Addr // the address that gossip advertises
	otherIPs           []netip.Addr
	tls                *tls.Config
	brokerClient       broker.ClientConfig
	publicURL          *url.URL
	secretIsStored     bool // the secret comes from the state folder
}

func (d *coordinatorDaemon) resolveFlags(ctx context.Context) (err error) {
	p, host := &d.listening, loopback
	if d.LAN {
		host = allInterfaces
	}
	p.secretIsStored = d.isOpenToOthers() && !d.Secret.IsSet() && !d.Insecure
	if d.NATS != "" && d.NATSListen != "" {
		return api.Invalidf("--nats names an external broker and --nats-listen the embedded one: give one of them")
	}
	for _, port := range []struct {
		flag, text string
		number     uint16
		addr       *netip.AddrPort
		guarded    bool
	}{
		{"http", d.HTTP, httpPort, &p.http, d.APIToken.IsSet()},
		{"gossip", d.Gossip, gossip.DefaultPort, &p.gossip, false},
		{"nats-listen", d.NATSListen, brokerPort, &p.nats, d.NATS != ""},
	} {
		*port.addr, err = parseListen(ctx, port.flag, port.text, netip.AddrPortFrom(host, port.number))
		if err != nil {
			return err
		}
		if err := d.checkListen(port.flag, *port.addr); err != nil && !p.secretIsStored && !port.guarded {
			return err
		}
	}
	p.publicURL, err = parsePublicURL(d.PublicURL)
	if err != nil {
		return err
	}
	p.tls, err = d.serverTLS()
	if err != nil {
		return err
	}
	p.brokerClient, err = d.brokerClient("coordinator")
	if err != nil {
		return err
	}
	return p.chooseAdvertised(ctx, d.Advertise)
}

// isOpenToOthers reports whether the coordinator is meant for other machines, and so makes a secret if it has none.
func (c *CoordinatorConfig) isOpenToOthers() bool { return c.LAN || c.PublicURL != "" }

// parsePublicURL returns the URL as a browser spells it in an Origin header, or nil for "".
func parsePublicURL(text string) (*url.URL, error) {
	if text == "" {
		return nil, nil
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.User != nil || u.Scheme != "http" && u.Scheme != "https" {
		return nil, api.Invalidf("--public-url: want the address that users open, such as https://chess.example.org")
	}
	host := strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	return &url.URL{Scheme: u.Scheme, Host: host, Path: strings.TrimSuffix(u.Path, "/")}, nil
}

func (p *listenConfig) chooseAdvertised(ctx context.Context, advertise string) (err error) {
	p.host, p.ip, err = parseAdvertise(ctx, advertise)
	if err != nil || p.ip.IsValid() {
		return err
	}
	p.ip = p.gossip.Addr()
	if p.ip.IsUnspecified() {
		ips := lanAddresses()
		if len(ips) == 0 {
			return errors.New("this machine has no address on a network: connect it to one, or give --advertise")
		}
		p.ip = ips[0]
		p.otherIPs = slices.DeleteFunc(ips[1:], func(ip netip.Addr) bool { return ip.Is6() })
	}
	p.host = p.ip.String()
	return nil
}

// public returns the endpoint by which other machines reach a listening address.
func (p *listenConfig) public(addr netip.AddrPort) endpoint {
	if addr.Addr().IsUnspecified() || addr.Addr() == p.ip {
		return endpoint{p.host, addr.Port()}
	}
	return endpoint{addr.Addr().String(), addr.Port()}
}
