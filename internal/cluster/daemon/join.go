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
	// joinRetryInterval is the pause between attempts on one address or name.
	joinRetryInterval = 400 * time.Millisecond
	// maxAddressesPerName limits how many of a DNS name's addresses are tried at once.
	maxAddressesPerName = 4
)

// joiner joins a worker to a cluster, and rejoins it after faults. memberlist alone would resolve a name
// once, and give up at the first failure.
type joiner struct {
	config    *Config
	self      gossip.Member
	seeds     []endpoint
	bind      netip.AddrPort // with no IP address, use the interface that leads to the cluster
	anyPort   bool           // if bind's port is taken, use a free one
	advertise netip.Addr
	warnings  *warningLog
}

// probeResult is a member that accepted a connection, and the local address of that connection.
type probeResult struct {
	remote netip.AddrPort
	local  netip.Addr
	fatal  error
}

// join returns once this process has joined a member. It opens its own gossip port only after a member has
// answered, so that it never takes the port of a coordinator that is about to start on this machine.
func (s *joiner) join(ctx context.Context, seeds []endpoint) (*gossip.Node, error) {
	node, err := s.joinSeeds(ctx, seeds)
	if err != nil || !node.Self().Addr.Addr().IsLoopback() {
		return node, err
	}
	// We joined a LAN cluster through loopback, where its other machines cannot reach us. Join again
	// through a LAN address.
	for _, m := range node.Members() {
		if ip := m.Addr.Addr(); !ip.IsLoopback() && s.config.mayListen(ip) && !s.bind.Addr().IsLoopback() {
			node.Leave()
			return s.joinSeeds(ctx, []endpoint{{ip.String(), m.Addr.Port()}})
		}
	}
	return node, nil
}

func (s *joiner) joinSeeds(ctx context.Context, seeds []endpoint) (*gossip.Node, error) {
	results, stop := s.startProbing(ctx, func() []endpoint { return seeds })
	defer stop()
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case c := <-results:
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
			s.logFailure(ctx, err)
		}
	}
}

// choosesAddress reports whether the advertised address is chosen automatically, not fixed by a flag.
func (s *joiner) choosesAddress() bool {
	return !s.advertise.IsValid() && (!s.bind.Addr().IsValid() || s.bind.Addr().IsUnspecified())
}

func (s *joiner) listen(c probeResult) (*gossip.Node, error) {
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
	// Some systems would let us bind a port that a member on this machine already has on every interface.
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

// rejoin keeps trying to join the addresses that wanted returns, until the context ends. While the worker
// has a coordinator, wanted returns none.
func (s *joiner) rejoin(ctx context.Context, node *gossip.Node, wanted func() []endpoint) {
	results, stop := s.startProbing(ctx, wanted)
	defer stop()
	for {
		select {
		case <-ctx.Done():
			return
		case c := <-results:
			if c.fatal == nil {
				c.fatal = node.Join(ctx, c.remote)
			}
			s.logFailure(ctx, c.fatal)
		}
	}
}

func (s *joiner) logFailure(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		s.warnings.warn("cannot join the cluster; still trying", err)
	}
}

// startProbing dials the wanted addresses repeatedly, and delivers those that answer. Each has its own
// goroutine, so an address that times out delays no other.
func (s *joiner) startProbing(ctx context.Context, wanted func() []endpoint) (results <-chan probeResult, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	p := &prober{joiner: s, ctx: ctx, results: make(chan probeResult)}
	p.running.Go(func() {
		for {
			for _, seed := range wanted() {
				p.startOnce(seed, func() { p.lookUp(seed) })
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(joinRetryInterval):
			}
		}
	})
	return p.results, func() { cancel(); p.running.Wait() }
}

type prober struct {
	*joiner
	ctx        context.Context
	results    chan probeResult
	running    sync.WaitGroup
	inProgress sync.Map // the names and addresses being tried
}

func (p *prober) startOnce(key any, try func()) {
	if _, busy := p.inProgress.LoadOrStore(key, true); !busy {
		p.running.Go(func() {
			defer p.inProgress.Delete(key)
			try()
		})
	}
}

func (p *prober) lookUp(seed endpoint) {
	addrs, err := seed.resolve(p.ctx)
	if err != nil {
		p.logFailure(p.ctx, gossip.ExplainDial(seed.String(), "gossip", err))
		return
	}
	if addrs[0].Addr().Is4() && addrs[0].Addr().IsLoopback() {
		addrs = addrs[:1] // localhost is also ::1, where nothing listens by default
	}
	rand.Shuffle(len(addrs), func(i, j int) { addrs[i], addrs[j] = addrs[j], addrs[i] })
	for _, addr := range addrs[:min(len(addrs), maxAddressesPerName)] {
		p.startOnce(addr, func() { p.probe(addr) })
	}
}

func (p *prober) probe(addr netip.AddrPort) {
	c := probeResult{remote: addr}
	if !p.config.mayListen(addr.Addr()) && !addr.Addr().IsUnspecified() {
		c.fatal = api.Invalidf("joining %s would listen beyond loopback with no secret: %s", addr, giveSecret)
	} else {
		local, err := gossip.Probe(p.ctx, addr)
		if err != nil {
			p.logFailure(p.ctx, err)
			return
		}
		c.local = local
	}
	select {
	case p.results <- c:
	case <-p.ctx.Done():
	}
}
