package uci

import (
	"context"
	"reflect"
	"sync"

	"brethren/client"
	"brethren/internal/cluster/machine"
)

// privateCluster is the cluster in this process. It starts when first needed, so
// that uciok comes quickly and a run of setoption commands costs only one start.
type privateCluster struct {
	out *printer

	mu      sync.Mutex
	options client.Options
	running *client.Cluster
	started client.Options // what running was started with
}

// cluster returns a running cluster. If the new sizes fail, the old ones stay.
func (p *privateCluster) cluster() (*client.Cluster, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running != nil && reflect.DeepEqual(p.started, p.options) {
		return p.running, nil
	}
	if err := p.options.CheckFiles(); err != nil { // the file came from a flag, so play on without it
		p.out.error(err)
		p.options.EvalFile, p.options.SyzygyPath = "", ""
	}
	cluster, err := client.Start(p.options)
	if err != nil && p.running == nil && p.options.Engine != "" { // play on with the built-in search
		p.out.error(err)
		p.options.Engine, p.options.EngineOptions = "", nil
		cluster, err = client.Start(p.options)
	}
	if err != nil && p.running != nil {
		p.out.error(err)
		p.options = p.started
		return p.running, nil
	}
	if err != nil {
		return nil, err
	}
	p.close()
	// One more than the search needs: after each command, the blocking read of the
	// next one holds a P for 10 to 20 ms.
	machine.Reserve(p.options.Workers*p.options.Threads + 1)
	p.running, p.started = cluster, p.options
	return cluster, nil
}

// resize takes effect at the next call of cluster.
func (p *privateCluster) resize(change func(*client.Options)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.options)
}

// reload changes the network or the tablebases. On an error the old ones stay.
func (p *privateCluster) reload(change func(*client.Options)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	options := p.options
	change(&options)
	if reflect.DeepEqual(options, p.options) && options.EvalFile+options.SyzygyPath == "" {
		return nil
	}
	if err := options.CheckFiles(); err != nil {
		return err
	}
	p.close()
	p.options = options
	return nil
}

func (p *privateCluster) clear() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running == nil {
		return nil
	}
	return p.running.Clear(context.Background())
}

func (p *privateCluster) close() {
	if p.running != nil {
		p.running.Close()
		p.running = nil
	}
}
