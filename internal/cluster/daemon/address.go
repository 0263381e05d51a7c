package daemon

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"brethren/internal/api"
)

// The default ports. Gossip's is gossip.DefaultPort.
const (
	httpPort       = 7940
	workerHTTPPort = 7941
	brokerPort     = 4222
)

var (
	loopback      = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	allInterfaces = netip.IPv4Unspecified()
)

// endpoint is a host name or IP address, and a port.
type endpoint struct {
	host string
	port uint16
}

func (e endpoint) String() string { return net.JoinHostPort(e.host, strconv.Itoa(int(e.port))) }

// brief leaves out the port if it is the default.
func (e endpoint) brief(defaultPort uint16) string {
	if e.port == defaultPort && !strings.Contains(e.host, ":") {
		return e.host
	}
	return e.String()
}

// parseEndpoint reads HOST, HOST:PORT or :PORT, for the named flag.
func parseEndpoint(flag, text string, defaultPort uint16) (endpoint, error) {
	text = strings.TrimSpace(text)
	if ip, err := netip.ParseAddr(strings.Trim(text, "[]")); err == nil {
		return endpoint{ip.String(), defaultPort}, nil
	}
	if strings.ContainsAny(text, "/@ ") {
		return endpoint{}, api.Invalidf("--%s takes HOST[:PORT], not a URL or a list", flag)
	}
	if !strings.Contains(text, ":") {
		return endpoint{text, defaultPort}, nil
	}
	host, digits, err := net.SplitHostPort(text)
	port, portErr := strconv.ParseUint(digits, 10, 16)
	if err != nil || portErr != nil {
		return endpoint{}, api.Invalidf("--%s %q: want HOST[:PORT], with a port up to 65535", flag, text)
	}
	return endpoint{host, uint16(port)}, nil
}

// resolve looks the host up afresh. IPv4 addresses come first.
func (e endpoint) resolve(ctx context.Context) ([]netip.AddrPort, error) {
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", e.host)
	if err != nil {
		return nil, err
	}
	addrs := make([]netip.AddrPort, len(ips))
	for i, ip := range ips {
		addrs[i] = netip.AddrPortFrom(ip.Unmap(), e.port)
	}
	slices.SortFunc(addrs, netip.AddrPort.Compare)
	return addrs, nil
}

// parseListen parses an address to listen on. Empty text gives the fallback, a bare port uses the
// fallback's host, and :PORT means every interface.
func parseListen(ctx context.Context, flag, text string, fallback netip.AddrPort) (netip.AddrPort, error) {
	if text == "" {
		return fallback, nil
	}
	if isNumber(text) {
		e, err := parseEndpoint(flag, ":"+text, 0)
		return netip.AddrPortFrom(fallback.Addr(), e.port), err
	}
	e, err := parseEndpoint(flag, text, fallback.Port())
	if err != nil || e.host == "" {
		return netip.AddrPortFrom(allInterfaces, e.port), err
	}
	addrs, err := e.resolve(ctx)
	if err != nil {
		return netip.AddrPort{}, fmt.Errorf("--%s: %w", flag, err)
	}
	return addrs[0], nil
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// parseAdvertise reads --advertise, and returns the zero values without it.
func parseAdvertise(ctx context.Context, text string) (host string, ip netip.Addr, err error) {
	if text == "" {
		return "", ip, nil
	}
	e, err := parseEndpoint("advertise", text, 0)
	if err != nil || e.port != 0 || e.host == "" {
		return "", ip, api.Invalidf("--advertise %q: want a host's name or IP address, with no port", text)
	}
	addrs, err := e.resolve(ctx)
	if err != nil {
		return "", ip, fmt.Errorf("--advertise: %w", err) // not a usage error: DNS may be down for a moment
	}
	if addrs[0].Addr().IsUnspecified() {
		return "", ip, api.Invalidf("--advertise %s: want an address at which others can reach this machine", text)
	}
	// Debian resolves a machine's own name to a loopback address too, which others cannot use.
	i := slices.IndexFunc(addrs, func(a netip.AddrPort) bool { return !a.Addr().IsLoopback() })
	return e.host, addrs[max(i, 0)].Addr(), nil
}

// localAddress returns the address at which this machine reaches one of its own listeners.
func localAddress(addr netip.AddrPort) netip.AddrPort {
	if addr.Addr().IsUnspecified() {
		return netip.AddrPortFrom(loopback, addr.Port())
	}
	return addr
}

// lanAddresses lists this machine's addresses, the likeliest to be on the LAN first.
func lanAddresses() []netip.Addr {
	var found []candidate
	interfaces, _ := net.Interfaces()
	for _, link := range interfaces {
		addrs, _ := link.Addrs()
		for _, addr := range addrs {
			prefix, err := netip.ParsePrefix(addr.String())
			if err == nil && link.Flags&net.FlagUp != 0 && prefix.Addr().IsGlobalUnicast() {
				found = append(found, candidate{link, prefix.Addr()})
			}
		}
	}
	return rank(found)
}

// addressLost reports whether this machine no longer has the address. It tries to bind a UDP socket there,
// which sends nothing and is far cheaper than listing the interfaces.
func addressLost(ip netip.Addr) bool {
	if ip.IsLoopback() {
		return false
	}
	const discardPort, wsaAddrNotAvail = 9, syscall.Errno(10049)
	conn, err := net.DialUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(ip, 0)), net.UDPAddrFromAddrPort(netip.AddrPortFrom(ip, discardPort)))
	if err == nil {
		conn.Close()
	}
	return errors.Is(err, syscall.EADDRNOTAVAIL) || errors.Is(err, wsaAddrNotAvail)
}

type candidate struct {
	link net.Interface
	ip   netip.Addr
}

// virtualInterfacePrefixes match the bridges that containers and virtual machines add to a desktop.
var virtualInterfacePrefixes = []string{"docker", "br-", "virbr", "vmnet", "vboxnet", "cni", "podman", "lxcbr", "lxdbr", "vEthernet", "VirtualBox", "VMware"}

func rank(found []candidate) []netip.Addr {
	penalty := func(c candidate) (sum int) {
		for _, applies := range []bool{ // the worst first
			c.link.Flags&net.FlagRunning == 0,
			slices.ContainsFunc(virtualInterfacePrefixes, func(p string) bool { return strings.HasPrefix(c.link.Name, p) }),
			c.link.Flags&net.FlagPointToPoint != 0,
			c.ip.Is6(),
			!c.ip.IsPrivate(),
		} {
			sum *= 2
			if applies {
				sum++
			}
		}
		return sum
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return penalty(a) - penalty(b) })
	ips := make([]netip.Addr, len(found))
	for i, c := range found {
		ips[i] = c.ip
	}
	return ips
}

func cannotListen(flag string, addr netip.AddrPort, err error) error {
	return fmt.Errorf("cannot listen on %s: %w: stop what uses that port, or give --%s another address", addr, err, flag)
}
