package faults

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"brethren/internal/testkit/testenv"
)

func TestServeNeedsNoFlags(t *testing.T) {
	h := newHarness(t, needs{namespaces: true})
	server := h.shell(h.CoordinatorHost, "server", "brethren serve --name only")
	h.untilPrints(server, "page is at http://127.0.0.1:7940/")
	h.untilPrints(server, "connected to the broker", "broker=in-process")
	result := h.answer(h.shell(h.CoordinatorHost, "client", "brethren analyse --connect localhost --json --depth 4 --moves '"+opening+"'"))
	if result.Workers[0].Name != "only" {
		t.Errorf("the search ran on %+v", result.Workers)
	}
	for _, addr := range h.listeners(server) {
		if addr[:8] != "0100007F" {
			t.Errorf("it listens on %s, beyond loopback", addr)
		}
	}
	server.Signal(syscall.SIGINT)
	h.exit(server, 0)
}

func TestServeWithAnotherEngine(t *testing.T) {
	h := newHarness(t, needs{namespaces: true})
	server := h.shell(h.CoordinatorHost, "server", "brethren serve --engine "+testenv.Program(t, "stockfish"))
	h.untilPrints(server, "connected to the broker", "broker=in-process")
	if result := h.answer(h.shell(h.CoordinatorHost, "client", "brethren analyse --connect localhost --json --depth 4 --moves '"+opening+"'")); !strings.HasPrefix(result.Engine, "Stockfish") {
		t.Errorf("the search was by %s", result.Engine)
	}
}

// Its own worker needs no --tls-ca, and shares the search with one that joins.
func TestServeOnALANWithTLS(t *testing.T) {
	h := newHarness(t, needs{namespaces: true})
	certFile, keyFile := h.certificate("server", h.CoordinatorHost.IP.String())
	server := h.shell(h.CoordinatorHost, "server",
		fmt.Sprintf("BRETHREN_SECRET=%s brethren serve --lan --tls-cert %s --tls-key %s", h.Secret, certFile, keyFile))
	h.untilPrints(server, "page is at https://"+h.HTTP.String()+"/")
	h.worker("a", "--tls-ca", certFile)
	h.until("a search by both workers", func() bool {
		return len(h.answer(h.analyse("--nodes", "10000", "--tls-ca", certFile)).Workers) == 2
	})
}
