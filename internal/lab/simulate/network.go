package simulate

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"strconv"
	"sync"
	"time"
)

// resource is a link or a processor, which serves one message after another.
type resource struct {
	mu   sync.Mutex
	free time.Time
	busy time.Duration
}

// use queues for the resource, and returns when its turn is over.
func (r *resource) use(duration time.Duration) time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now := time.Now(); r.free.Before(now) {
		r.free = now
	}
	r.free, r.busy = r.free.Add(duration), r.busy+duration
	return r.free
}

func (r *resource) used() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.busy
}

// stage takes a message's size, and returns the time at which it can go on.
type stage func(bytes int) time.Time

// network is a switch, with the coordinator and the broker on one machine and each
// worker on another.
type network struct {
	delay time.Duration // one way, between two machines

	coordinator, broker, brokerIn, brokerOut resource
}

// brokerStage is one delivery. Its cost includes the reading of what was published.
func (n *network) brokerStage(int) time.Time {
	return n.broker.use(brokerDelivery / brokerCores).Add(brokerDelivery - brokerDelivery/brokerCores)
}

// coordinatorLink crosses no wire.
func (n *network) coordinatorLink(broker net.Conn) net.Conn {
	handle := func(int) time.Time { return n.coordinator.use(coordinatorMessage) }
	return link(broker, []stage{handle}, []stage{n.brokerStage, handle})
}

// workerLink charges a message's processor time to the worker's search threads. A
// worker's own link is never fuller than the broker's, so only that one queues.
func (n *network) workerLink(broker net.Conn, machine *machine) net.Conn {
	handle := func(bytes int) time.Time {
		machine.debt.Add(int64(workerCost(bytes)))
		return time.Now().Add(workerCost(bytes))
	}
	across := func(wire *resource) stage {
		return func(bytes int) time.Time { return wire.use(wireTime(bytes)).Add(n.delay) }
	}
	return link(broker, []stage{handle, across(&n.brokerIn)}, []stage{n.brokerStage, across(&n.brokerOut), handle})
}

// link returns the client's end of a connection whose messages pass through the stages.
func link(broker net.Conn, toBroker, fromBroker []stage) net.Conn {
	client, middle := net.Pipe()
	go relay(middle, broker, toBroker)
	go relay(broker, middle, fromBroker)
	return client
}

type message struct {
	data []byte
	due  time.Time
}

// queueLength is more than a link can have in flight. A writer must never wait for
// the clock, because it holds a mutex, and the clock stands still for those.
const queueLength = 1 << 14

// relay keeps the messages in order, as TCP does.
func relay(from, to net.Conn, stages []stage) {
	first := make(chan message, queueLength)
	defer close(first)
	queue := first
	for _, enter := range stages[1:] {
		in, out := queue, make(chan message, queueLength)
		queue = out
		go func() {
			defer close(out)
			for m := range in {
				time.Sleep(time.Until(m.due))
				out <- message{m.data, enter(len(m.data))}
			}
		}()
	}
	go func() {
		defer to.Close()
		for m := range queue {
			time.Sleep(time.Until(m.due))
			_, _ = to.Write(m.data) // it fails only once the connection is closed
		}
	}()
	for reader := bufio.NewReader(from); ; {
		data, err := readMessage(reader)
		if err != nil {
			return
		}
		select {
		case first <- message{data, stages[0](len(data))}:
		default: // lost, as NATS drops what a slow consumer cannot take
		}
	}
}

// readMessage reads one operation of the NATS protocol, with its payload if it has one.
func readMessage(reader *bufio.Reader) ([]byte, error) {
	line, err := reader.ReadBytes('\n')
	verb, _, _ := bytes.Cut(line, []byte(" "))
	if err != nil || !bytes.HasSuffix(verb, []byte("PUB")) && !bytes.HasSuffix(verb, []byte("MSG")) {
		return line, err
	}
	size, err := strconv.Atoi(string(bytes.TrimSpace(line[bytes.LastIndexByte(line, ' '):])))
	if err != nil {
		return nil, err
	}
	data := append(line, make([]byte, size+len("\r\n"))...)
	_, err = io.ReadFull(reader, data[len(line):])
	return data, err
}
