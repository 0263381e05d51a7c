package rig

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// ErrNoNamespaces says that this process cannot make hosts of its own.
var ErrNoNamespaces = errors.New("network namespaces need root, ip and nft")

// Network is a LAN of namespaces. A nil one is loopback.
type Network struct {
	hub   *Host         // holds the bridge
	links *delayedLinks // replaces the bridge if links have a delay
	hosts []*Host
	used  int // addresses
}

// Host is a machine on the network, whose link is called eth0.
type Host struct {
	IP        netip.Addr
	namespace *os.File // nil on loopback
}

// NewNetwork makes an empty LAN, on which each packet takes the given time.
func NewNetwork(delay time.Duration) (*Network, error) {
	hub, err := newHost(netip.Addr{})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoNamespaces, err)
	}
	n := &Network{hub: hub}
	err = errors.Join(hub.ip("link add name lan type bridge", "link set lan up"), hub.Filter("meta l4proto udp accept"))
	if delay > 0 {
		n.links = newDelayedLinks(delay)
		_, tunErr := os.Stat(tunDevice)
		err = errors.Join(err, tunErr)
	}
	if err != nil {
		n.Close()
		return nil, fmt.Errorf("%w: %w", ErrNoNamespaces, err)
	}
	return n, hub.Filter()
}

// UnusedAddress is in every Network's subnet, and no host has it.
var UnusedAddress = netip.AddrFrom4([4]byte{10, 77, 255, 254})

// AddHost adds a machine with a new address.
func (n *Network) AddHost() (*Host, error) {
	if n == nil {
		return &Host{IP: netip.AddrFrom4([4]byte{127, 0, 0, 1})}, nil
	}
	number := len(n.hosts) + 1
	h, err := newHost(n.freshAddress())
	if err != nil {
		return nil, err
	}
	n.hosts = append(n.hosts, h)
	if n.links != nil {
		err = n.links.plug(h)
	} else {
		err = n.hub.ip(
			fmt.Sprintf("link add name port%d type veth peer name eth0 netns /proc/%d/fd/%d", number, os.Getpid(), h.namespace.Fd()),
			fmt.Sprintf("link set port%d master lan up", number))
	}
	if err != nil {
		return nil, err
	}
	return h, h.ip("link set lo up", fmt.Sprintf("addr add %s/16 dev eth0", h.IP), "link set eth0 up")
}

func (n *Network) freshAddress() netip.Addr {
	n.used++
	return netip.AddrFrom4([4]byte{10, 77, byte(n.used >> 8), byte(n.used)})
}

// Renumber gives a running host a new address, as DHCP may. It works only on links with no delay.
func (n *Network) Renumber(h *Host) error {
	h.IP = n.freshAddress()
	return h.ip("addr flush dev eth0", fmt.Sprintf("addr add %s/16 dev eth0", h.IP))
}

// Close removes the network, once its processes have ended.
func (n *Network) Close() {
	if n == nil {
		return
	}
	if n.links != nil {
		n.links.close()
	}
	for _, h := range append(n.hosts, n.hub) {
		h.namespace.Close()
	}
}

func newHost(ip netip.Addr) (*Host, error) {
	h := &Host{IP: ip}
	return h, inNamespace(func() error { return unix.Unshare(unix.CLONE_NEWNET) }, func() (err error) {
		h.namespace, err = os.Open(threadNamespace)
		return err
	})
}

const threadNamespace = "/proc/thread-self/ns/net"

// inNamespace runs work on an OS thread that enter has moved to another network namespace. It moves the
// thread back rather than letting it exit, which would kill the processes that it started.
func inNamespace(enter, work func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	home, err := os.Open(threadNamespace)
	if err != nil {
		return err
	}
	defer home.Close()
	if err := enter(); err != nil {
		return err
	}
	defer func() {
		if err := unix.Setns(int(home.Fd()), unix.CLONE_NEWNET); err != nil {
			panic(fmt.Errorf("a thread is stuck in a network namespace: %w", err))
		}
	}()
	return work()
}

// Do runs work on the host: its sockets and the processes that it starts are there.
func (h *Host) Do(work func() error) error {
	if h.namespace == nil {
		return work()
	}
	return inNamespace(func() error { return unix.Setns(int(h.namespace.Fd()), unix.CLONE_NEWNET) }, work)
}

// Dial connects from the host to an IP address and port.
func (h *Host) Dial(ctx context.Context, network, address string) (conn net.Conn, err error) {
	if _, err := netip.ParseAddrPort(address); err != nil {
		return nil, err // a name would be looked up on another thread, outside
	}
	err = h.Do(func() error {
		conn, err = new(net.Dialer).DialContext(ctx, network, address)
		return err
	})
	return conn, err
}

// Rules for Filter.
const (
	DropAll         = "drop"
	LoseFivePercent = "numgen random mod 100 lt 5 counter drop"
	incoming        = "table inet rig { chain in { type filter hook input priority 0; iif lo accept; %s\n}; }"
	outgoing        = "table inet rig { chain out { type filter hook output priority 0; oif != lo drop; }; }"
)

// Filter replaces the host's nftables rules for packets that come over its link.
// With DropAll nothing goes out either.
func (h *Host) Filter(rules ...string) error {
	script := "flush ruleset\n"
	for _, rule := range rules {
		script += fmt.Sprintf(incoming, rule) + "\n"
		if rule == DropAll {
			script += outgoing + "\n"
		}
	}
	_, err := h.run(script, "nft", "-f", "-")
	return err
}

// Rules lists the host's rules, with their counters.
func (h *Host) Rules() (string, error) { return h.run("", "nft", "list", "ruleset") }

func (h *Host) ip(commands ...string) error {
	_, err := h.run(strings.Join(commands, "\n")+"\n", "ip", "-batch", "-")
	return err
}

func (h *Host) run(input, tool string, args ...string) (string, error) {
	if h.namespace == nil {
		return "", ErrNoNamespaces // never on the machine's own network
	}
	path, err := exec.LookPath(tool)
	if err != nil {
		path = "/usr/sbin/" + tool
	}
	command := exec.Command(path, args...)
	command.Stdin = strings.NewReader(input)
	var output []byte
	if err := h.Do(func() error { output, err = command.CombinedOutput(); return err }); err != nil {
		return "", fmt.Errorf("%s: %w: %s", tool, err, output)
	}
	return string(output), nil
}
