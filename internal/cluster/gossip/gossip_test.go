package gossip

import (
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"brethren/internal/cluster/secret"
	"brethren/internal/testkit/testenv"
)

func config(self Member, password string) Config {
	bind := netip.MustParseAddrPort("127.0.0.1:0")
	return Config{Self: self, Bind: bind, Advertise: bind.Addr(), Secret: secret.New(password), Logger: slog.New(slog.DiscardHandler)}
}

func start(t *testing.T, self Member, password string) *Node {
	t.Helper()
	node, err := Start(config(self, password))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(node.Leave)
	return node
}

func TestAnyMemberLeadsToTheCoordinator(t *testing.T) {
	head := start(t, Member{Name: "coordinator", Coordinator: true, Broker: "nats://b:1", Wire: 7}, "s")
	a, b := start(t, Member{Name: "a"}, "s"), start(t, Member{Name: "b"}, "s")
	testenv.Eventually(t, "a to join", func() bool { return a.Join(t.Context(), head.Self().Addr) == nil })
	testenv.Eventually(t, "b to know the coordinator", func() bool {
		return b.Join(t.Context(), a.Self().Addr) == nil && slices.Contains(b.Members(), head.Self())
	})
	testenv.Eventually(t, "the coordinator to know b", func() bool { return slices.Contains(head.Members(), b.Self()) })
	b.Leave()
	testenv.Eventually(t, "b to go", func() bool { return !slices.Contains(head.Members(), b.Self()) })
}

func TestJoinNamesItsFault(t *testing.T) {
	web, secureWeb := httptest.NewServer(http.NotFoundHandler()), httptest.NewUnstartedServer(http.NotFoundHandler())
	defer web.Close()
	secureWeb.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug)
	secureWeb.StartTLS()
	defer secureWeb.Close()
	closed, open := start(t, Member{Name: "closed"}, "right").Self().Addr, start(t, Member{Name: "open"}, "").Self().Addr
	for _, c := range []struct {
		addr           netip.AddrPort
		password, want string
	}{
		{closed, "wrong", "wrong secret"},
		{closed, "", "needs a secret"},
		{open, "right", "has none"},
		{web.Listener.Addr().(*net.TCPAddr).AddrPort(), "", "is an HTTP port"},
		{secureWeb.Listener.Addr().(*net.TCPAddr).AddrPort(), "right", "is an HTTP port"},
	} {
		t.Run(c.want, func(t *testing.T) {
			node := start(t, Member{Name: "w"}, c.password)
			testenv.Eventually(t, "the fault's name", func() bool { // a time-out may come first on a busy machine
				err := node.Join(t.Context(), c.addr)
				if err == nil {
					t.Fatal("it joined")
				}
				t.Log(err)
				return strings.Contains(err.Error(), c.want)
			})
		})
	}
}

func TestAnUnknownNameIsExplained(t *testing.T) {
	fault := ExplainDial("desk:7946", "gossip", &net.DNSError{Name: "desk", Err: "no such host"})
	if !strings.Contains(fault.Cause, "desk does not resolve") {
		t.Errorf("got %v", fault)
	}
}

func TestLongMetadataIsAnErrorAndNoPanic(t *testing.T) {
	if _, err := Start(config(Member{Name: "c", Broker: strings.Repeat("nats://b,", 60)}, "")); !errors.Is(err, ErrTooLong) {
		t.Errorf("got %v", err)
	}
}

func TestASymptomMustRecurAndWarningsAreSpaced(t *testing.T) {
	var s occurrences
	var warned []int
	for _, second := range []int{0, 20, 40, 41, 42, 43, 44, 45, 110, 111, 112} {
		if s.add(time.Unix(int64(1e6+second), 0), 3) {
			warned = append(warned, second)
		}
	}
	if !slices.Equal(warned, []int{42, 112}) {
		t.Errorf("warned at %v", warned)
	}
}
