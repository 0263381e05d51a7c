package coordinator

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"brethren/hashtable"
	"brethren/wire"
)

const (
	// Timeouts for clearing a worker's tables, which may be many gigabytes, and for one batch.
	clearTime = 2 * time.Minute
	batchTime = 10 * time.Second
)

// batchBytes bounds the entries, or the set-up, in one message.
func (c *Coordinator) batchBytes() int { return wire.BatchBytes(c.conn.Load().MaxPayload()) }

// Clear empties every worker's tables and move ordering.
func (c *Coordinator) Clear(ctx context.Context) error {
	return c.askAll(ctx, clearTime, &wire.Control{Operation: wire.ClearAll})
}

// ClearLocal is like Clear, but keeps the shards.
func (c *Coordinator) ClearLocal(ctx context.Context) error {
	return c.askAll(ctx, clearTime, &wire.Control{Operation: wire.ClearLocal})
}

// Dump streams the shards' entries, in batches of hashtable.Pack's form and at
// most 512 KiB. Searches may go on meanwhile.
func (c *Coordinator) Dump(ctx context.Context, write func(packed []byte) error) error {
	workers, err := c.present()
	for _, worker := range workers {
		var reply wire.Control
		for more := true; more && err == nil; more = reply.Cursor != 0 || reply.FromKey != 0 {
			reply, err = c.ask(ctx, batchTime, worker, &wire.Control{Operation: wire.Dump, Cursor: reply.Cursor, FromKey: reply.FromKey})
			if len(reply.Entries) > 0 {
				err = write(reply.Entries)
			}
		}
	}
	return err
}

// Load puts entries that Dump gave into their shards, and into every local table.
func (c *Coordinator) Load(ctx context.Context, packed []byte) error {
	err := hashtable.Unpack(packed, func(*hashtable.Entry) {})
	for err == nil && len(packed) > 0 {
		size := min(len(packed), c.batchBytes())
		err = c.askAll(ctx, batchTime, &wire.Control{Operation: wire.Load, Entries: packed[:size]})
		packed = packed[size:]
	}
	return err
}

// ErrNoWorkers is returned by the table operations of a cluster that has no workers.
var ErrNoWorkers = errors.New("the cluster has no workers")

func (c *Coordinator) present() (workers []string, err error) {
	if !c.call(func() { workers = c.scheduler.Present() }) {
		return nil, ErrClosed
	}
	if len(workers) == 0 {
		return nil, ErrNoWorkers
	}
	return workers, nil
}

func (c *Coordinator) askAll(ctx context.Context, timeout time.Duration, request *wire.Control) error {
	workers, err := c.present()
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, worker := range workers {
		group.Go(func() error {
			_, err := c.ask(ctx, timeout, worker, request)
			return err
		})
	}
	return group.Wait()
}

func (c *Coordinator) ask(ctx context.Context, timeout time.Duration, worker string, request *wire.Control) (reply wire.Control, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	message, err := c.conn.Load().RequestWithContext(ctx, wire.ControlSubject(worker), wire.Encode(request))
	if err == nil {
		err = wire.Decode(message.Data, &reply)
	}
	if err == nil && reply.Error != "" {
		err = errors.New(reply.Error)
	}
	if err != nil {
		return wire.Control{}, fmt.Errorf("asking worker %s about its tables: %w", worker, err)
	}
	return reply, nil
}
