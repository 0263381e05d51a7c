package daemon

import (
	"context"
	"math/rand/v2"
	"net/netip"
	"sync"
	"time"

	"brethren/internal/api"
	"brethren/internal/cluster/gossip"
)

const (
	// seekEvery is the pause between attempts on one address or name.
	seekEvery = 400 * time.Millisecond
	// maxPerName bounds the addresses tried at once, of a name that has many.
	maxPerName = 4
)

// seeker finds a cluster and keeps a worker in it. memberlist would resolve a
// name once, and give up at the first failure.
type seeker struct {
	config    *Config
	self      gossip.Member
	seeds     []endpoint
	bind      netip.AddrPort // with no address: on the interface that leads to the cluster
	anyPort   bool           // bind's port is only a wish
	advertise netip.Addr
	trouble   *trouble
}

// contact is a listening member, and this machine's address on the way to it.
type contact struct {
	remote netip.AddrPort
	local  netip.Addr
	fatal  error
}

// enter returns once this process has joined some member. It listens only after
// one has answered, so that it never takes the port of a coordinator that is
// about to start on the same machine.
func (s *seeker) enter(ctx context.Context, seeds []endpoint) (*gossip.Node, error) {
	node, err := s.enterBy(ctx, seeds)
	if err != nil || !node.Self().Addr.Addr().IsLoopback() {
		return node, err
	}
	// A LAN's cluster was reached through loopback, which its other machines
	// cannot use to reach us.
	for _, m := range node.Members() {
		if ip := m.Addr.Addr(); !ip.IsLoopback() && s.config.mayListen(ip) && !s.bind.Addr().IsLoopback() {
			node.Leave()
			return s.enterBy(ctx, []endpoint{{ip.String(), m.Addr.Port()}})
		}
	}
	return node, nil
}

func (s *seeker) enterBy(ctx context.Context, seeds []endpoint) (*gossip.Node, error) {
	contacts, stop := s.knock(ctx, func() []endpoint { return seeds })
	defer stop()
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case c := <-contacts:
			if c.fatal != nil {
				return nil, c.fatal
			}
			node, err := s.listen(c)
			if err != nil {
				return nil, err
			}
			keep := context.AfterFunc(ctx, node.Leave)
			err = node.Join(ctx, c.remote)
			if keep() && err == nil {
				return node, nil
			}
			node.Leave()
			s.failed(ctx, err)
		}
	}
}

// choosesAddress reports that no flag fixes the address by which others know this member.
func (s *seeker) choosesAddress() bool {
	return !s.advertise.IsValid() && (!s.bind.Addr().IsValid() || s.bind.Addr().IsUnspecified())
}

func (s *seeker) listen(c contact) (*gossip.Node, error) {
	config := gossip.Config{Self: s.self, Bind: s.bind, Advertise: s.advertise, Secret: s.config.Secret, Logger: s.config.Logger}
	if !s.bind.Addr().IsValid() {
		config.Bind = netip.AddrPortFrom(c.local, s.bind.Port())
	}
	if !config.Advertise.IsValid() {
		config.Advertise = config.Bind.Addr()
		if config.Advertise.IsUnspecified() {
			config.Advertise = c.local
		}
	}
	// Some systems would let us take the port from under a member that listens
	// on every interface of this machine.
	taken := c.remote.Port() == s.bind.Port() && (c.remote.Addr() == c.local || c.local.IsLoopback())
	if !s.anyPort || !taken {
		node, err := gossip.Start(config)
		if err == nil {
			return node, nil
		}
		if !s.anyPort {
			return nil, cannotListen("gossip", config.Bind, err)
		}
	}
	config.Bind = netip.AddrPortFrom(config.Bind.Addr(), 0)
	node, err := gossip.Start(config)
	if err != nil {
		return nil, cannotListen("gossip", config.Bind, err)
	}
	return node, nil
}

// rejoin joins, until the context ends, whatever answers at the addresses that
// wanted returns: none, while all is well.
func (s *seeker) rejoin(ctx context.Context, node *gossip.Node, wanted func() []endpoint) {
	contacts, stop := s.knock(ctx, wanted)
	defer stop()
	for {
		select {
		case <-ctx.Done():
			return
		case c := <-contacts:
			if c.fatal == nil {
				c.fatal = node.Join(ctx, c.remote)
			}
			s.failed(ctx, c.fatal)
		}
	}
}

func (s *seeker) failed(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		s.trouble.warn("cannot join the cluster; still trying", err)
	}
}

// knock tries the wanted addresses over and over, each at its own pace, so that
// a silent one holds up no other, and delivers those that answer.
func (s *seeker) knock(ctx context.Context, wanted func() []endpoint) (contacts <-chan contact, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	k := &knocking{seeker: s, ctx: ctx, contacts: make(chan contact)}
	k.running.Go(func() {
		for {
			for _, seed := range wanted() {
				k.unlessBusy(seed, func() { k.lookUp(seed) })
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(seekEvery):
			}
		}
	})
	return k.contacts, func() { cancel(); k.running.Wait() }
}

type knocking struct {
	*seeker
	ctx      context.Context
	contacts chan contact
	running  sync.WaitGroup
	busy     sync.Map // the names and addresses being tried
}

func (k *knocking) unlessBusy(key any, try func()) {
	if _, busy := k.busy.LoadOrStore(key, true); !busy {
		k.running.Go(func() {
			defer k.busy.Delete(key)
			try()
		})
	}
}

func (k *knocking) lookUp(seed endpoint) {
	addrs, err := seed.resolve(k.ctx)
	if err != nil {
		k.failed(k.ctx, gossip.ExplainDial(seed.String(), "gossip", err))
		return
	}
	if addrs[0].Addr().Is4() && addrs[0].Addr().IsLoopback() {
		addrs = addrs[:1] // localhost is also ::1, where nothing listens by default
	}
	rand.Shuffle(len(addrs), func(i, j int) { addrs[i], addrs[j] = addrs[j], addrs[i] })
	for _, addr := range addrs[:min(len(addrs), maxPerName)] {
		k.unlessBusy(addr, func() { k.reach(addr) })
	}
}

func (k *knocking) reach(addr netip.AddrPort) {
	c := contact{remote: addr}
	var err error
	if !k.config.mayListen(addr.Addr()) && !addr.Addr().IsUnspecified() {
		c.fatal = api.Invalidf("joining %s would listen beyond loopback with no secret: %s", addr, giveSecret)
	} else if c.local, err = gossip.Reach(k.ctx, addr); err != nil {
		k.failed(k.ctx, err)
		return
	}
	select {
	case k.contacts <- c:
	case <-k.ctx.Done():
	}
}
