package daemon

import (
	"fmt"
	"net"
	"net/netip"
	"testing"

	"brethren/internal/api"
)

func TestParseListen(t *testing.T) {
	fallback := netip.MustParseAddrPort("127.0.0.1:7940")
	for text, want := range map[string]string{
		"": "127.0.0.1:7940", "8000": "127.0.0.1:8000", ":8000": "0.0.0.0:8000", "10.0.0.1": "10.0.0.1:7940",
		"10.0.0.1:0": "10.0.0.1:0", "::1": "[::1]:7940", "[::1]": "[::1]:7940", "[::1]:80": "[::1]:80", "localhost:1": "127.0.0.1:1",
	} {
		if got, err := parseListen(t.Context(), "http", text, fallback); err != nil || got.String() != want {
			t.Errorf("%q: got %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"http://desk:1", "10.0.0.1:70000", "10.0.0.1:http", "a:b:c", "70000"} {
		if _, err := parseListen(t.Context(), "http", text, fallback); api.KindOf(err) != api.Invalid {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestParseSeeds(t *testing.T) {
	seeds, err := parseSeeds([]string{"desk", " desk.lan:1", ":2", "fd00::1"})
	if got := fmt.Sprint(seeds); err != nil || got != "[desk:7946 desk.lan:1 127.0.0.1:2 [fd00::1]:7946]" {
		t.Errorf("got %s, %v", got, err)
	}
	for _, texts := range [][]string{nil, {"7946"}, {"desk:0"}, {"nats://desk"}} {
		if _, err := parseSeeds(texts); api.KindOf(err) != api.Invalid {
			t.Errorf("%q: got %v", texts, err)
		}
	}
}

func TestTheLANsAddressRanksFirst(t *testing.T) {
	link := func(name string, flags net.Flags, ip string) candidate {
		return candidate{net.Interface{Name: name, Flags: flags}, netip.MustParseAddr(ip)}
	}
	got := rank([]candidate{
		link("eth1", 0, "10.0.0.9"),
		link("docker0", net.FlagRunning, "172.17.0.1"),
		link("wg0", net.FlagRunning|net.FlagPointToPoint, "10.8.0.2"),
		link("wlan0", net.FlagRunning, "fd00::5"),
		link("wlan0", net.FlagRunning, "192.168.1.5"),
	})
	if fmt.Sprint(got) != "[192.168.1.5 fd00::5 10.8.0.2 172.17.0.1 10.0.0.9]" {
		t.Errorf("got %v", got)
	}
}
