package simulate

import (
	"bufio"
	"fmt"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestALinkCarriesAGigabitAndChargesTheWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const count, size, delay = 100, 125_000, 3 * time.Millisecond
		n, m := &network{delay: delay}, new(machine)
		broker, middle := net.Pipe()
		worker, began := n.workerLink(middle, m), time.Now()
		defer worker.Close()
		defer broker.Close()
		sent := fmt.Sprintf("MSG subject 1 %d\r\n%s\r\n", size, strings.Repeat("\n", size))
		for range count {
			if _, err := broker.Write([]byte(sent)); err != nil {
				t.Fatal(err)
			}
		}
		reader := bufio.NewReader(worker)
		for range count {
			if got, err := readMessage(reader); err != nil || string(got) != sent {
				t.Fatalf("%d bytes, %v", len(got), err)
			}
		}
		// 100 megabits take 100 ms, and the packets' headers 4.6% more.
		if took := time.Since(began) - delay; took < 104*time.Millisecond || took > 107*time.Millisecond {
			t.Errorf("it took %v beside the delay", took)
		}
		if debt := time.Duration(m.debt.Load()); debt != count*workerCost(len(sent)) || n.broker.used() != count*brokerDelivery/brokerCores {
			t.Errorf("the worker owes %v, and the broker took %v", debt, n.broker.used())
		}
	})
}
