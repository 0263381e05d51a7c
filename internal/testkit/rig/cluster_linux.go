package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	mathrand "math/rand/v2"
	"net"
	"net/netip"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"

	"brethren/internal/engines/uciclient"
)

// Config describes a cluster to run.
type Config struct {
	Binary  string // brethren
	Dir     string // scratch space, and every process's home
	Network *Network
	// Broker is a nats-server to run beside the coordinator, instead of its own.
	Broker string
	MaxNPS int // for each worker
}

// Cluster starts the processes of one cluster, and keeps their addresses the
// same across restarts. One goroutine may start processes at a time.
type Cluster struct {
	Config
	Secret                      string
	CoordinatorHost             *Host
	HTTP, Gossip, NATS          netip.AddrPort
	Coordinator, ExternalBroker *Process // the latest of each

	brokerHost *Host
	processes  []*Process
}

// New chooses a cluster's addresses, and starts nothing.
func New(config Config) (c *Cluster, err error) {
	c = &Cluster{Config: config, Secret: rand.Text()}
	c.CoordinatorHost, err = c.Network.AddHost()
	if err != nil {
		return nil, err
	}
	c.brokerHost = c.CoordinatorHost
	if c.Broker != "" {
		c.brokerHost, err = c.Network.AddHost()
		if err != nil {
			return nil, err
		}
	}
	var errs [3]error
	c.HTTP, errs[0] = c.CoordinatorHost.Port(7940)
	c.Gossip, errs[1] = c.CoordinatorHost.Port(7946)
	c.NATS, errs[2] = c.brokerHost.Port(4222)
	return c, errors.Join(errs[:]...)
}

// Port returns the usual port on a host with its own namespace, and a free port on loopback.
func (h *Host) Port(usual uint16) (netip.AddrPort, error) {
	if h.namespace != nil {
		return netip.AddrPortFrom(h.IP, usual), nil
	}
	var err error
	for range 100 {
		addr := netip.AddrPortFrom(h.IP, uint16(firstPort+nextPort.Add(1)%portCount))
		var listener net.Listener
		listener, err = net.Listen("tcp", addr.String())
		if err == nil {
			return addr, listener.Close()
		}
	}
	return netip.AddrPort{}, err
}

// Ports on loopback lie below the range from which Linux serves outgoing connections and
// port 0, or one of those could take a port before its process has started, or restarted.
const firstPort, portCount = 20000, 12000

// nextPort starts at a random place, so that test programs that run side by side keep apart.
var nextPort = func() *atomic.Uint32 {
	next := new(atomic.Uint32)
	next.Store(mathrand.Uint32N(portCount))
	return next
}()

// Env is a clean environment, with no secret.
func (c *Cluster) Env() []string {
	return []string{"HOME=" + c.Dir, "PATH=" + filepath.Dir(c.Binary) + ":/usr/bin:/bin"}
}

// Command is a command of brethren that knows the secret.
func (c *Cluster) Command(args ...string) *exec.Cmd {
	command := exec.Command(c.Binary, args...)
	command.Env = append(c.Env(), "BRETHREN_SECRET="+c.Secret)
	return command
}

// Start runs a command until Close, on the host or, for nil, on a new one.
func (c *Cluster) Start(host *Host, name string, command *exec.Cmd) (p *Process, err error) {
	if host == nil {
		host, err = c.Network.AddHost()
		if err != nil {
			return nil, err
		}
	}
	p, err = host.Start(name, command)
	if err == nil {
		c.processes = append(c.processes, p)
	}
	return p, err
}

// StartCoordinator starts the coordinator, or starts it again.
func (c *Cluster) StartCoordinator(extra ...string) (err error) {
	args := []string{"coordinator", "--http", c.HTTP.String(), "--gossip", c.Gossip.String(), "--state", filepath.Join(c.Dir, "state")}
	if c.Broker == "" {
		args = append(args, "--nats-listen", c.NATS.String())
	} else {
		args = append(args, "--nats", "nats://"+c.NATS.String())
	}
	c.Coordinator, err = c.Start(c.CoordinatorHost, "coordinator", c.Command(append(args, extra...)...))
	return err
}

// StartBroker starts the external broker, or starts it again.
func (c *Cluster) StartBroker(extra ...string) (err error) {
	args := append([]string{"--addr", c.NATS.Addr().String(), "--port", strconv.Itoa(int(c.NATS.Port()))}, extra...)
	c.ExternalBroker, err = c.Start(c.brokerHost, "nats-server", exec.Command(c.Broker, args...))
	return err
}

// Worker is a worker's process.
type Worker struct {
	*Process
	HTTP netip.AddrPort
}

// StartWorker starts a slow worker with small tables, on the host or a new one.
func (c *Cluster) StartWorker(host *Host, name string, extra ...string) (w Worker, err error) {
	if host == nil {
		host, err = c.Network.AddHost()
		if err != nil {
			return w, err
		}
	}
	w.HTTP, err = host.Port(7941)
	if err != nil {
		return w, err
	}
	args := []string{"worker", "--name", name, "--http", w.HTTP.String(),
		"--threads", "1", "--hash", "4", "--shard", "4", "--max-nps", strconv.Itoa(c.MaxNPS)}
	if !slices.Contains(extra, "--join") {
		args = append(args, "--join", c.Gossip.String())
	}
	if c.Network == nil {
		args = append(args, "--gossip", "127.0.0.1:0") // the usual port may be the user's
	}
	w.Process, err = c.Start(host, name, c.Command(append(args, extra...)...))
	return w, err
}

// StartClient runs a command with --connect, on the host or a new one.
func (c *Cluster) StartClient(host *Host, args ...string) (*Process, error) {
	return c.Start(host, args[0], c.Command(append(args, "--connect", c.HTTP.String())...))
}

// StartEngine starts a UCI engine that uses the cluster. The caller closes it.
func (c *Cluster) StartEngine(ctx context.Context, host *Host, stderr io.Writer, extra ...string) (engine *uciclient.Process, err error) {
	command := c.Command(append([]string{"uci", "--connect", c.HTTP.String()}, extra...)...)
	err = host.Do(func() error {
		engine, err = uciclient.Start(ctx, uciclient.Config{
			Path: "env", Args: slices.Concat([]string{"-i"}, command.Env, command.Args), Stderr: stderr,
		})
		return err
	})
	return engine, err
}

// Processes lists all that were started, in order.
func (c *Cluster) Processes() []*Process { return c.processes }

// Close kills the processes.
func (c *Cluster) Close() {
	for _, p := range c.processes {
		p.Kill()
	}
}
