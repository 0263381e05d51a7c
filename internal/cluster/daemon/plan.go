package daemon

import (
	"context"
	"crypto/tls"
	"errors"
	"net/netip"
	"slices"

	"brethren/internal/api"
	"brethren/internal/cluster/broker"
	"brethren/internal/cluster/gossip"
)

// plan is where a coordinator listens, and how others know it.
type plan struct {
	http, gossip, nats netip.AddrPort
	host               string     // as given to --advertise, else ip's text
	ip                 netip.Addr // for gossip
	others             []netip.Addr
	secure             *tls.Config
	login              broker.ClientConfig
	keepsSecret        bool // it comes from the state folder
}

func (d *coordinatorDaemon) makePlan(ctx context.Context) (err error) {
	p, host := &d.plan, loopback
	if d.LAN {
		host, p.keepsSecret = everywhere, !d.Secret.IsSet() && !d.Insecure
	}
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
		if err := d.checkListen(port.flag, *port.addr); err != nil && !p.keepsSecret && !port.guarded {
			return err
		}
	}
	p.secure, err = d.serverTLS()
	if err != nil {
		return err
	}
	p.login, err = d.brokerClient("coordinator")
	if err != nil {
		return err
	}
	return p.chooseAdvertised(ctx, d.Advertise)
}

func (p *plan) chooseAdvertised(ctx context.Context, advertise string) (err error) {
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
		p.others = slices.DeleteFunc(ips[1:], func(ip netip.Addr) bool { return ip.Is6() })
	}
	p.host = p.ip.String()
	return nil
}

// public is how others reach a port of this machine.
func (p *plan) public(addr netip.AddrPort) endpoint {
	if addr.Addr().IsUnspecified() || addr.Addr() == p.ip {
		return endpoint{p.host, addr.Port()}
	}
	return endpoint{addr.Addr().String(), addr.Port()}
}
