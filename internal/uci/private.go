package uci

import (
	"context"
	"sync"

	"brethren/internal/cluster/machine"
	"brethren/internal/local"
	"brethren/internal/variants"
)

// private is the cluster in this process. It starts when first needed, so that
// the greeting is quick and a run of options costs one start.
type private struct {
	out *printer

	mu      sync.Mutex
	config  local.Config
	running *local.Cluster
	started local.Config // what running was started with
	engine  *variants.Engine
}

// cluster returns a running cluster. If the new sizes fail, the old ones stay.
func (p *private) cluster() (*local.Cluster, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running != nil && p.started == p.config {
		return p.running, nil
	}
	if p.engine == nil {
		engine, err := p.config.NewEngine()
		if err != nil { // from a flag, which no GUI can mend: play on without
			p.out.fault(err)
			p.config.EvalFile, p.config.SyzygyPath = "", ""
			if engine, err = p.config.NewEngine(); err != nil {
				return nil, err
			}
		}
		p.engine = engine
	}
	cluster, err := local.Start(p.config, p.engine)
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
func (p *private) resize(change func(*local.Config)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.config)
}

// reload opens another network or other tablebases, or keeps the old ones.
func (p *private) reload(change func(*local.Config)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	config := p.config
	if change(&config); config == p.config && config.EvalFile+config.SyzygyPath == "" {
		return nil
	}
	engine, err := config.NewEngine()
	if err != nil {
		return err
	}
	p.close()
	p.config, p.engine = config, engine
	return nil
}

func (p *private) clear() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running == nil {
		return nil
	}
	return p.running.Clear(context.Background())
}

func (p *private) stop() {
	if p.running != nil {
		p.running.Close()
		p.running = nil
	}
}

func (p *private) close() {
	p.stop()
	if p.engine != nil {
		p.engine.Close()
		p.engine = nil
	}
}
