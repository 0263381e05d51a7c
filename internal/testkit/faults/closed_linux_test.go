package faults

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nkeys"

	"brethren/internal/testkit/rig"
	"brethren/internal/testkit/testenv"
)

// listeners lists the addresses at which a process's host takes TCP and UDP.
func (b *bed) listeners(p *rig.Process) (addrs []string) {
	for _, table := range []string{"tcp", "tcp6", "udp", "udp6"} {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/net/%s", p.PID(), table))
		for line := range strings.Lines(string(text)) {
			const listening, unconnected = "0A", "07"
			if fields := strings.Fields(line); fields[3] == listening || fields[3] == unconnected {
				addrs = append(addrs, fields[1])
			}
		}
	}
	return addrs
}

func TestDefaultsStayOnLoopback(t *testing.T) {
	b := newBed(t, needs{namespaces: true})
	worker := b.shell(b.Home, "worker", "brethren worker --join localhost")
	b.untilSays(worker, "still trying") // first, and without taking the coordinator's port
	b.Coordinator = b.shell(b.Home, "server", "brethren coordinator")
	b.untilSays(worker, "ready for work")
	b.answer(b.shell(b.Home, "client", "brethren analyse --connect localhost --json --depth 4 --moves '"+opening+"'"))
	addrs := b.listeners(b.Coordinator)
	if len(addrs) != 6 || strings.Count(strings.Join(addrs, " "), "0100007F:") != 6 {
		t.Errorf("want HTTP, NATS and two members' TCP and UDP, all on 127.0.0.1; got %v", addrs)
	}

	for header, value := range map[string]string{"Origin": "http://other.example", "Host": "other.example:7940"} {
		request, err := http.NewRequest(http.MethodPost, "http://127.0.0.1:7940/api/v1/searches", strings.NewReader("{}"))
		b.check(err)
		request.Header.Set(header, value)
		if header == "Host" {
			request.Host = value
		}
		response, err := b.Home.Client(nil).Do(request)
		b.check(err)
		response.Body.Close()
		if response.StatusCode != http.StatusForbidden {
			t.Errorf("with %s: %s, starting a search gave %s", header, value, response.Status)
		}
	}
}

func TestListeningFurtherNeedsASecret(t *testing.T) {
	b := newBed(t, needs{namespaces: true})
	for _, line := range []string{
		"coordinator --http :7940", "coordinator --gossip " + b.Gossip.String(), "coordinator --nats-listen 0.0.0.0",
		"worker --join localhost --gossip :7946", "worker --join localhost --http :7941", "worker --join " + b.Gossip.String(),
	} {
		p := b.shell(b.Home, "refused", "brethren "+line)
		b.exit(p, 2)
		if !p.Stderr.Has("no secret", "--insecure") {
			t.Errorf("%s said %s", line, p.Stderr.String())
		}
	}
	b.Coordinator = b.shell(b.Home, "server", "brethren coordinator --lan --insecure")
	b.untilSays(b.shell(nil, "worker", b.printed("worker")), "ready for work")
	b.untilSays(b.Coordinator, "--insecure: anyone")
}

func TestATokenCannotJoin(t *testing.T) {
	b := newBed(t, needs{})
	const token = "only-for-clients"
	path := filepath.Join(b.Dir, "token")
	b.check(os.WriteFile(path, []byte(token+"\r\n"), 0o600))
	b.check(b.StartCoordinator("--api-token-file", path, "--log-level", "debug"))
	member := b.worker("a", "--log-level", "debug")
	var status string
	b.until("the token to open the API", func() bool {
		status, _ = b.Home.Get(b.HTTP, "/api/v1/status", token)
		return strings.Contains(status, `"a"`)
	})
	if _, err := b.Home.Get(b.HTTP, "/api/v1/status", ""); err == nil || !strings.Contains(err.Error(), "401") {
		t.Errorf("with no token, got %v", err)
	}
	b.untilSays(b.worker("b", "--secret-file", path).Process, "wrong secret")

	metrics, err := b.Home.Get(b.HTTP, "/metrics", "")
	b.check(err)
	shown := status + metrics + b.Coordinator.Stdout.String() + b.Coordinator.Stderr.String() + member.Stderr.String()
	if strings.Contains(shown, token) || strings.Contains(shown, b.Secret) {
		t.Error("the secret or the token shows in the status, the metrics or the output")
	}
}

func TestARequestCannotNameAFile(t *testing.T) {
	b, _ := startBed(t, needs{}, "a")
	files, err := filepath.Glob(filepath.Join(testenv.Root(), "configs", "*", "*"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no variant file to name: %v", err)
	}
	request, err := http.NewRequest(http.MethodPost, "http://"+b.HTTP.String()+"/api/v1/searches",
		strings.NewReader(fmt.Sprintf(`{"variant":%q,"depth":1}`, files[0])))
	b.check(err)
	request.Header.Set("Authorization", "Bearer "+b.Secret)
	response, err := b.Home.Client(nil).Do(request)
	b.check(err)
	response.Body.Close()
	if response.StatusCode != http.StatusBadRequest {
		t.Errorf("a variant's path on the server gave %s", response.Status)
	}
}

func TestTLS(t *testing.T) {
	b := newBed(t, needs{})
	certificate, key, trusted, err := rig.Certificate(b.Home.IP.String())
	b.check(err)
	certFile, keyFile := filepath.Join(b.Dir, "cert.pem"), filepath.Join(b.Dir, "key.pem")
	b.check(os.WriteFile(certFile, certificate, 0o600))
	b.check(os.WriteFile(keyFile, key, 0o600))
	b.check(b.StartCoordinator("--tls-cert", certFile, "--tls-key", keyFile))
	b.untilSays(b.worker("wary").Process, "is not trusted", "--tls-ca")
	b.untilSays(b.worker("a", "--tls-ca", certFile).Process, "connected to the broker", "tls://")

	response, err := b.Home.Client(&tls.Config{RootCAs: trusted}).Get("https://" + b.HTTP.String() + "/readyz")
	b.check(err)
	response.Body.Close()
	if response.StatusCode != http.StatusOK || b.ready() {
		t.Errorf("HTTPS gave %s, and plain HTTP %v", response.Status, b.ready())
	}
	desktop := b.host()
	b.exit(b.shell(desktop, "desktop", fmt.Sprintf("BRETHREN_SECRET=%s brethren login https://%s --tls-ca %s", b.Secret, b.HTTP, certFile)), 0)
	if result := b.answer(b.shell(desktop, "desktop", "brethren analyse --json --depth 4 --moves '"+opening+"'")); result.Workers[0].Name != "a" {
		t.Errorf("the search ran on %+v", result.Workers)
	}
}

func TestExternalBrokerWithCredentials(t *testing.T) {
	b := newBed(t, needs{broker: true})
	user, err := nkeys.CreateUser()
	b.check(err)
	public, _ := user.PublicKey()
	seed, _ := user.Seed()
	config, credentials := filepath.Join(b.Dir, "nats.conf"), filepath.Join(b.Dir, "seed")
	b.check(os.WriteFile(config, fmt.Appendf(nil, "authorization: {users: [{nkey: %s}]}", public), 0o600))
	b.check(os.WriteFile(credentials, seed, 0o600))
	b.check(b.StartCoordinator("--nats-creds", credentials))
	b.untilSays(b.Coordinator, "cannot use the broker; still trying")
	b.check(b.StartBroker("-c", config))
	b.untilSays(b.worker("stranger").Process, "refused the credentials", "--nats-creds")
	b.worker("a", "--nats-creds", credentials)
	b.until("the coordinator", b.ready)
	b.answer(b.analyse("--depth", "4"))
}

func TestMetricsFollowASearch(t *testing.T) {
	b, workers := startBed(t, needs{}, "a", "b")
	client := b.analyse()
	for _, series := range []string{
		"nodes_per_second", "nodes_total", "searches", "jobs_issued_total", "jobs_finished_total", "members", "threads", "broker_connected",
		"table_stores_total", "table_pushes_total", "messages_sent_total", "received_bytes_total",
		`workers{state="searching"}`, `worker_round_trip_seconds{worker="a"}`, `worker_shards{worker="b"}`,
	} {
		b.until(series, func() bool { return b.Metrics()["brethren_"+series] > 0 })
	}
	b.untilSearching("a", "b")
	workers[0].Kill()
	workers[1].Kill()
	b.until("a re-issue", func() bool { return b.Metrics()["brethren_jobs_reissued_total"] > 0 })
	b.until("the members to go", func() bool { return b.Metrics()["brethren_members"] == 1 })
	b.finish(client)
}
