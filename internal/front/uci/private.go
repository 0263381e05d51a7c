package uci

import (
	"context"
	"sync"

	"brethren/internal/cluster/machine"
	"brethren/internal/cluster/private"
)

// localCluster is the private cluster in this process. It starts when first needed, so that
// the greeting is quick and a run of options costs one start.
type localCluster struct {
	out *printer

	mu      sync.Mutex
	config  private.Config
	running *private.Cluster
	started private.Config // what running was started with
}

// cluster returns a running cluster. If the new sizes fail, the old ones stay.
func (p *localCluster) cluster() (*private.Cluster, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running != nil && p.started == p.config {
		return p.running, nil
	}
	if p.config.Engine == nil {
		engine, err := p.config.NewEngine()
		if err != nil { // from a flag, which no GUI can mend: play on without
			p.out.fault(err)
			p.config.EvalFile, p.config.SyzygyPath = "", ""
			engine, err = p.config.NewEngine()
			if err != nil {
				return nil, err
			}
		}
		p.config.Engine = engine
	}
	cluster, err := private.Start(p.config)
	if err != nil && p.running != nil {
		p.out.fault(err)
		p.config = p.started
		return p.running, nil
	}
	if err != nil {
		return nil, err
	}
	p.stop()
	// After each command, the blocking read of the next holds a P for 10 to 20 ms.
	machine.Reserve(max(p.config.Workers, 1)*max(p.config.Threads, 1) + 1)
	p.running, p.started = cluster, p.config
	return cluster, nil
}

// resize takes effect at the next call of cluster.
func (p *localCluster) resize(change func(*private.Config)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.config)
}

// reload opens another network or other tablebases, or keeps the old ones.
func (p *localCluster) reload(change func(*private.Config)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	config := p.config
	change(&config)
	if config == p.config && config.EvalFile+config.SyzygyPath == "" {
		return nil
	}
	engine, err := config.NewEngine()
	if err != nil {
		return err
	}
	p.close()
	config.Engine = engine
	p.config = config
	return nil
}

func (p *localCluster) clear() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running == nil {
		return nil
	}
	return p.running.Clear(context.Background())
}

func (p *localCluster) stop() {
	if p.running != nil {
		p.running.Close()
		p.running = nil
	}
}

func (p *localCluster) close() {
	p.stop()
	if p.config.Engine != nil {
		p.config.Engine.Close()
		p.config.Engine = nil
	}
}
