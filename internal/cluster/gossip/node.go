package gossip

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/memberlist"

	"brethren/internal/cluster/secret"
)

// DefaultPort is the gossip port, for TCP and UDP.
const DefaultPort = 7946

// These timings suit a LAN, where a dead member is detected in about three seconds. Jobs have their own,
// shorter leases.
const (
	probeInterval  = 500 * time.Millisecond
	probeTimeout   = 250 * time.Millisecond
	gossipInterval = 100 * time.Millisecond
	syncInterval   = 10 * time.Second
	streamTimeout  = 3 * time.Second
	leaveTimeout   = 500 * time.Millisecond
)

// ErrTooLong says that a Member does not fit memberlist's metadata.
var ErrTooLong = errors.New("the broker's URLs are too long to gossip")

// Member is a process's gossip metadata. Every version must be able to decode every other version's JSON,
// so that it can report a version mismatch.
type Member struct {
	Wire        int    `json:"wire"`
	Release     string `json:"release"`
	Name        string `json:"name"`
	Started     int64  `json:"started"` // Unix milliseconds
	Coordinator bool   `json:"coordinator,omitempty"`
	Broker      string `json:"broker,omitempty"`   // the URLs of a coordinator's broker
	Embedded    bool   `json:"embedded,omitempty"` // the broker takes the cluster's secret
	Local       bool   `json:"local,omitempty"`    // the broker is on the coordinator's loopback

	// ID is random for each process, so a restarted member can join before its previous process is
	// declared dead.
	ID   string         `json:"-"`
	Addr netip.AddrPort `json:"-"`
}

// Config describes this process's membership.
type Config struct {
	Self      Member
	Bind      netip.AddrPort // port 0 is a free one
	Advertise netip.Addr
	Secret    secret.Secret
	Logger    *slog.Logger
}

// Node is this process's memberlist node.
type Node struct {
	self         Member
	list         *memberlist.Memberlist
	view         *view
	closeStreams context.CancelFunc
	leaving      sync.Once
}

// Start opens the gossip port. The node is a cluster of one until it joins or is joined.
func Start(config Config) (*Node, error) {
	self := config.Self
	self.ID, self.Started = rand.Text()[:12], cmp.Or(self.Started, time.Now().UnixMilli())
	meta, err := json.Marshal(self)
	if err != nil {
		return nil, err
	}
	if len(meta) > memberlist.MetaMaxSize {
		return nil, fmt.Errorf("%w, by %d bytes", ErrTooLong, len(meta)-memberlist.MetaMaxSize)
	}
	lines := &logAdapter{logger: config.Logger, seen: map[string]*occurrences{}}
	logger := log.New(lines, "", 0)
	transport, err := listen(config.Bind, logger)
	if err != nil {
		return nil, err
	}
	self.Addr = netip.AddrPortFrom(config.Advertise, uint16(transport.GetAutoBindPort()))
	lines.setAddress(self.Addr)
	n := &Node{self: self, closeStreams: transport.cancel,
		view: &view{meta: meta, members: map[string]Member{}, changed: make(chan struct{}, 1)}}

	c := memberlist.DefaultLANConfig()
	c.Name, c.Transport, c.Logger, c.SecretKey = self.ID, transport, logger, config.Secret.GossipKey()
	c.AdvertiseAddr, c.AdvertisePort = self.Addr.Addr().String(), int(self.Addr.Port())
	c.Delegate, c.Events = n.view, n.view
	c.ProbeInterval, c.ProbeTimeout, c.GossipInterval = probeInterval, probeTimeout, gossipInterval
	c.PushPullInterval, c.TCPTimeout = syncInterval, streamTimeout
	c.SuspicionMaxTimeoutMult, c.AwarenessMaxMultiplier = 3, 4
	c.EnableCompression = false // it would be most of an idle member's CPU time
	n.list, err = memberlist.Create(c)
	if err != nil {
		_ = transport.Shutdown()
		return nil, fmt.Errorf("starting to gossip: %w", err)
	}
	return n, nil
}

// Self is this process.
func (n *Node) Self() Member { return n.self }

// Changed signals that the members have changed. Only one goroutine may read it.
func (n *Node) Changed() <-chan struct{} { return n.view.changed }

// Members lists the live members, this one included, oldest first.
func (n *Node) Members() []Member {
	n.view.mu.Lock()
	defer n.view.mu.Unlock()
	return slices.SortedFunc(maps.Values(n.view.members), func(a, b Member) int {
		return cmp.Or(cmp.Compare(a.Started, b.Started), cmp.Compare(a.ID, b.ID))
	})
}

// Join exchanges member lists with the member at an address. Its error is a *Fault.
func (n *Node) Join(ctx context.Context, addr netip.AddrPort) error {
	if _, err := n.list.Join([]string{addr.String()}); err != nil {
		return explainJoin(ctx, addr, err)
	}
	return nil
}

// Answers pings a member, and reports whether the process with its ID replied.
func (n *Node) Answers(m Member) bool {
	_, err := n.list.Ping(m.ID, net.UDPAddrFromAddrPort(m.Addr))
	return err == nil
}

// Leave tells the others, and stops listening. Joins in progress fail.
func (n *Node) Leave() {
	n.leaving.Do(func() { // memberlist panics on a second Leave
		n.closeStreams()
		_ = n.list.Leave(leaveTimeout) // on failure, the others detect a dead member instead
		_ = n.list.Shutdown()
	})
}

// view keeps a copy of the members, because memberlist's callbacks must not call its Members method, and
// it changes the returned nodes while they are being read.
type view struct {
	meta    []byte
	changed chan struct{}

	mu      sync.Mutex
	members map[string]Member
}

func (v *view) NotifyJoin(node *memberlist.Node) {
	var m Member
	ip, ok := netip.AddrFromSlice(node.Addr)
	if !ok || json.Unmarshal(node.Meta, &m) != nil || m.Name == "" {
		return // some other program's member
	}
	m.ID, m.Addr = node.Name, netip.AddrPortFrom(ip.Unmap(), node.Port)
	v.change(func() { v.members[m.ID] = m })
}

func (v *view) NotifyLeave(node *memberlist.Node) { v.change(func() { delete(v.members, node.Name) }) }

func (v *view) change(edit func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	edit()
	select {
	case v.changed <- struct{}{}:
	default:
	}
}

func (v *view) NotifyUpdate(node *memberlist.Node) { v.NotifyJoin(node) }
func (v *view) NodeMeta(int) []byte                { return v.meta }
func (v *view) NotifyMsg([]byte)                   {}
func (v *view) GetBroadcasts(int, int) [][]byte    { return nil }
func (v *view) LocalState(bool) []byte             { return nil }
func (v *view) MergeRemoteState([]byte, bool)      {}
