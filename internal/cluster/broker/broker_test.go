package broker

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"
	"go.uber.org/goleak"

	"brethren/internal/cluster/secret"
	"brethren/internal/testkit/testenv"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var quiet = slog.New(slog.DiscardHandler)

func serve(t *testing.T, password string) (*Server, string) {
	server := testenv.Must(Start(ServerConfig{Listen: netip.MustParseAddrPort("127.0.0.1:0"), Secret: secret.New(password), Logger: quiet}))
	t.Cleanup(server.Close)
	return server, fmt.Sprint("127.0.0.1:", server.Port())
}

func dial(t *testing.T, config ClientConfig) *Client {
	config.Logger = quiet
	client := testenv.Must(Dial(config))
	t.Cleanup(client.Close)
	return client
}

func awaitRefusal(t *testing.T, client *Client) {
	t.Helper()
	testenv.Eventually(t, "a refusal", func() bool { return errors.Is(client.Failure(), nats.ErrAuthorization) })
	if client.IsConnected() || client.IsClosed() {
		t.Errorf("a refused client is %v; want it to keep trying", client.Status())
	}
}

func TestOnlyTheSecretConnects(t *testing.T) {
	_, url := serve(t, "right")
	testenv.Eventually(t, "a connection", dial(t, ClientConfig{URL: url, Secret: secret.New("right")}).IsConnected)
	awaitRefusal(t, dial(t, ClientConfig{URL: url, Secret: secret.New("wrong")}))
	awaitRefusal(t, dial(t, ClientConfig{URL: url}))
}

func TestATakenPortIsAnError(t *testing.T) {
	_, url := serve(t, "")
	var cause *net.OpError
	if _, err := Start(ServerConfig{Listen: netip.MustParseAddrPort(url), Logger: quiet}); !errors.As(err, &cause) {
		t.Errorf("got %v, want the listener's error", err)
	}
}

func TestRedirectKeepsSubscriptionsAndReplaysNothing(t *testing.T) {
	first, url := serve(t, "")
	second, secondURL := serve(t, "")
	client := dial(t, ClientConfig{URL: url})
	testenv.Eventually(t, "a connection", client.IsConnected)
	inbox := testenv.Must(client.SubscribeSync("down"))
	peer := testenv.Must(second.Connect("peer"))
	defer peer.Close()
	heard := testenv.Must(peer.SubscribeSync("up"))
	testenv.Must(0, peer.Flush())

	first.Close()
	testenv.Eventually(t, "the loss to show", client.IsReconnecting)
	if client.Publish("up", []byte("stale")) == nil {
		t.Error("a message was kept for later")
	}
	testenv.Must(0, client.Redirect(secondURL))
	testenv.Eventually(t, "the second broker", func() bool { return client.IsConnected() && client.Flush() == nil })
	testenv.Must(0, errors.Join(client.Publish("up", []byte("fresh")), peer.Publish("down", nil)))
	if got := string(testenv.Must(heard.NextMsg(time.Minute)).Data); got != "fresh" {
		t.Errorf("the first message is %q", got)
	}
	testenv.Must(inbox.NextMsg(time.Minute))
}

func TestAFrozenBrokerHoldsUpNoPublisher(t *testing.T) {
	frozen := testenv.Must(net.Listen("tcp", "127.0.0.1:0")) // the kernel accepts, and nobody greets
	defer frozen.Close()
	client := dial(t, ClientConfig{URL: frozen.Addr().String()})
	var waits []time.Duration
	testenv.Eventually(t, "the dial to time out", func() bool {
		start := time.Now()
		_ = client.Publish("up", nil)
		waits = append(waits, time.Since(start))
		return client.Failure() != nil
	})
	slices.Sort(waits)
	if len(waits) < 5 || waits[len(waits)/2] > dialTimeout/10 {
		t.Errorf("publishing waited for the dial: %v", waits)
	}
}

func TestURLs(t *testing.T) {
	if got := Redact("nats://me:p@ss@a:1, token@b,tls://c"); got != "nats://a:1,nats://b,tls://c" {
		t.Errorf("redacted to %s", got)
	}
	if err := CheckURL("http://me:hunter2@a"); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("an HTTP URL gave %v", err)
	}
	if !OnLoopback("localhost,nats://127.0.0.1:1") || OnLoopback("localhost,nats://broker") {
		t.Error("OnLoopback is wrong")
	}
}

func TestCredentialsWithAnExternalServer(t *testing.T) {
	program := testenv.Program(t, "nats-server")
	operator, account, user := testenv.Must(nkeys.CreateOperator()), testenv.Must(nkeys.CreateAccount()), testenv.Must(nkeys.CreateUser())
	public := func(pair nkeys.KeyPair) string { return testenv.Must(pair.PublicKey()) }
	creds := testenv.Must(jwt.FormatUserConfig(testenv.Must(jwt.NewUserClaims(public(user)).Encode(account)), testenv.Must(user.Seed())))
	for name, c := range map[string]struct{ server, file string }{
		"a creds file": {fmt.Sprintf("operator: %q\nresolver: MEMORY\nresolver_preload: {%s: %q}",
			testenv.Must(jwt.NewOperatorClaims(public(operator)).Encode(operator)),
			public(account), testenv.Must(jwt.NewAccountClaims(public(account)).Encode(operator))), string(creds)},
		"an NKey seed": {fmt.Sprintf("authorization: {users: [{nkey: %s}]}", public(user)), string(testenv.Must(user.Seed()))},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			url := runExternal(t, program, dir, c.server)
			path, fromNotepad := filepath.Join(dir, "creds"), "\ufeff"+strings.ReplaceAll(c.file, "\n", "\r\n")
			testenv.Must(0, os.WriteFile(path, []byte(fromNotepad), 0o600))
			testenv.Eventually(t, "a connection", dial(t, ClientConfig{URL: url, Login: testenv.Must(ReadCredentials(path))}).IsConnected)
			awaitRefusal(t, dial(t, ClientConfig{URL: url}))
		})
	}
}

func TestARenewedCredentialsFileIsRead(t *testing.T) {
	program, dir := testenv.Program(t, "nats-server"), t.TempDir()
	operator, account, user := testenv.Must(nkeys.CreateOperator()), testenv.Must(nkeys.CreateAccount()), testenv.Must(nkeys.CreateUser())
	public := func(pair nkeys.KeyPair) string { return testenv.Must(pair.PublicKey()) }
	path := filepath.Join(dir, "creds")
	issue := func(expires time.Time) {
		claims := jwt.NewUserClaims(public(user))
		claims.Expires = expires.Unix()
		creds := testenv.Must(jwt.FormatUserConfig(testenv.Must(claims.Encode(account)), testenv.Must(user.Seed())))
		testenv.Must(0, os.WriteFile(path, creds, 0o600))
	}
	url := runExternal(t, program, dir, fmt.Sprintf("operator: %q\nresolver: MEMORY\nresolver_preload: {%s: %q}",
		testenv.Must(jwt.NewOperatorClaims(public(operator)).Encode(operator)),
		public(account), testenv.Must(jwt.NewAccountClaims(public(account)).Encode(operator))))
	issue(time.Now().Add(-time.Hour))
	client := dial(t, ClientConfig{URL: url, Login: testenv.Must(ReadCredentials(path))})
	awaitRefusal(t, client)
	issue(time.Now().Add(time.Hour))
	testenv.Eventually(t, "a connection", client.IsConnected)
}

func runExternal(t *testing.T, program, dir, config string) (url string) {
	path := filepath.Join(dir, "nats.conf")
	testenv.Must(0, os.WriteFile(path, []byte(config), 0o600))
	server := exec.Command(program, "-c", path, "--addr", "127.0.0.1", "--port", "-1", "--ports_file_dir", dir)
	testenv.Must(0, server.Start())
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	testenv.Eventually(t, "its port", func() bool {
		text, _ := os.ReadFile(filepath.Join(dir, fmt.Sprintf("nats-server_%d.ports", server.Process.Pid)))
		if words := strings.Split(string(text), `"`); len(words) > 4 {
			url = words[3] // of {"nats":["nats://..."]}
		}
		return url != ""
	})
	return url
}
