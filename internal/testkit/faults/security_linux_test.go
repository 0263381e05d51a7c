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
func (h *harness) listeners(p *rig.Process) (addrs []string) {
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
	h := newHarness(t, needs{namespaces: true})
	worker := h.shell(h.CoordinatorHost, "worker", "brethren worker --join localhost")
	h.untilPrints(worker, "still trying") // first, and without taking the coordinator's port
	h.Coordinator = h.shell(h.CoordinatorHost, "server", "brethren coordinator")
	h.untilPrints(worker, "ready for work")
	h.answer(h.shell(h.CoordinatorHost, "client", "brethren analyse --connect localhost --json --depth 4 --moves '"+opening+"'"))
	addrs := h.listeners(h.Coordinator)
	if len(addrs) != 6 || strings.Count(strings.Join(addrs, " "), "0100007F:") != 6 {
		t.Errorf("want HTTP, NATS and two members' TCP and UDP, all on 127.0.0.1; got %v", addrs)
	}

	for header, value := range map[string]string{"Origin": "http://other.example", "Host": "other.example:7940"} {
		request, err := http.NewRequest(http.MethodPost, "http://127.0.0.1:7940/api/v1/searches", strings.NewReader("{}"))
		h.check(err)
		request.Header.Set(header, value)
		if header == "Host" {
			request.Host = value
		}
		response, err := h.CoordinatorHost.Client(nil).Do(request)
		h.check(err)
		response.Body.Close()
		if response.StatusCode != http.StatusForbidden {
			t.Errorf("with %s: %s, starting a search gave %s", header, value, response.Status)
		}
	}
}

func TestListeningFurtherNeedsASecret(t *testing.T) {
	h := newHarness(t, needs{namespaces: true})
	for _, line := range []string{
		"coordinator --http :7940", "coordinator --gossip " + h.Gossip.String(), "coordinator --nats-listen 0.0.0.0",
		"worker --join localhost --gossip :7946", "worker --join localhost --http :7941", "worker --join " + h.Gossip.String(),
	} {
		p := h.shell(h.CoordinatorHost, "refused", "brethren "+line)
		h.exit(p, 2)
		if !p.Stderr.Has("no secret", "--insecure") {
			t.Errorf("%s said %s", line, p.Stderr.String())
		}
	}
	h.Coordinator = h.shell(h.CoordinatorHost, "server", "brethren coordinator --lan --insecure")
	h.untilPrints(h.shell(nil, "worker", h.printed("worker")), "ready for work")
	h.untilPrints(h.Coordinator, "--insecure: anyone")
}

func TestATokenCannotJoin(t *testing.T) {
	h := newHarness(t, needs{})
	const token = "only-for-clients"
	path := filepath.Join(h.Dir, "token")
	h.check(os.WriteFile(path, []byte(token+"\r\n"), 0o600))
	h.check(h.StartCoordinator("--api-token-file", path, "--log-level", "debug"))
	member := h.worker("a", "--log-level", "debug")
	var status string
	h.until("the token to open the API", func() bool {
		status, _ = h.CoordinatorHost.Get(h.HTTP, "/api/v1/status", token)
		return strings.Contains(status, `"a"`)
	})
	if _, err := h.CoordinatorHost.Get(h.HTTP, "/api/v1/status", ""); err == nil || !strings.Contains(err.Error(), "401") {
		t.Errorf("with no token, got %v", err)
	}
	h.untilPrints(h.worker("b", "--secret-file", path).Process, "wrong secret")

	metrics, err := h.CoordinatorHost.Get(h.HTTP, "/metrics", "")
	h.check(err)
	shown := status + metrics + h.Coordinator.Stdout.String() + h.Coordinator.Stderr.String() + member.Stderr.String()
	if strings.Contains(shown, token) || strings.Contains(shown, h.Secret) {
		t.Error("the secret or the token shows in the status, the metrics or the output")
	}
}

func TestARequestCannotNameAFile(t *testing.T) {
	h, _ := startHarness(t, needs{}, "a")
	files, err := filepath.Glob(filepath.Join(testenv.Root(), "configs", "*", "*"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no variant file to name: %v", err)
	}
	request, err := http.NewRequest(http.MethodPost, "http://"+h.HTTP.String()+"/api/v1/searches",
		strings.NewReader(fmt.Sprintf(`{"variant":%q,"depth":1}`, files[0])))
	h.check(err)
	request.Header.Set("Authorization", "Bearer "+h.Secret)
	response, err := h.CoordinatorHost.Client(nil).Do(request)
	h.check(err)
	response.Body.Close()
	if response.StatusCode != http.StatusBadRequest {
		t.Errorf("a variant's path on the server gave %s", response.Status)
	}
}

func TestTLS(t *testing.T) {
	h := newHarness(t, needs{})
	certificate, key, trusted, err := rig.Certificate(h.CoordinatorHost.IP.String())
	h.check(err)
	certFile, keyFile := filepath.Join(h.Dir, "cert.pem"), filepath.Join(h.Dir, "key.pem")
	h.check(os.WriteFile(certFile, certificate, 0o600))
	h.check(os.WriteFile(keyFile, key, 0o600))
	h.check(h.StartCoordinator("--tls-cert", certFile, "--tls-key", keyFile))
	h.untilPrints(h.worker("wary").Process, "is not trusted", "--tls-ca")
	h.untilPrints(h.worker("a", "--tls-ca", certFile).Process, "connected to the broker", "tls://")

	response, err := h.CoordinatorHost.Client(&tls.Config{RootCAs: trusted}).Get("https://" + h.HTTP.String() + "/readyz")
	h.check(err)
	response.Body.Close()
	if response.StatusCode != http.StatusOK || h.ready() {
		t.Errorf("HTTPS gave %s, and plain HTTP %v", response.Status, h.ready())
	}
	desktop := h.host()
	h.exit(h.shell(desktop, "desktop", fmt.Sprintf("BRETHREN_SECRET=%s brethren login https://%s --tls-ca %s", h.Secret, h.HTTP, certFile)), 0)
	if result := h.answer(h.shell(desktop, "desktop", "brethren analyse --json --depth 4 --moves '"+opening+"'")); result.Workers[0].Name != "a" {
		t.Errorf("the search ran on %+v", result.Workers)
	}
}

func TestExternalBrokerWithCredentials(t *testing.T) {
	h := newHarness(t, needs{broker: true})
	user, err := nkeys.CreateUser()
	h.check(err)
	public, _ := user.PublicKey()
	seed, _ := user.Seed()
	config, credentials := filepath.Join(h.Dir, "nats.conf"), filepath.Join(h.Dir, "seed")
	h.check(os.WriteFile(config, fmt.Appendf(nil, "authorization: {users: [{nkey: %s}]}", public), 0o600))
	h.check(os.WriteFile(credentials, seed, 0o600))
	h.check(h.StartCoordinator("--nats-creds", credentials))
	h.untilPrints(h.Coordinator, "cannot use the broker; still trying")
	h.check(h.StartBroker("-c", config))
	h.untilPrints(h.worker("stranger").Process, "refused the credentials", "--nats-creds")
	h.worker("a", "--nats-creds", credentials)
	h.until("the coordinator", h.ready)
	h.answer(h.analyse("--depth", "4"))
}

func TestMetricsFollowASearch(t *testing.T) {
	h, workers := startHarness(t, needs{}, "a", "b")
	client := h.analyse()
	for _, series := range []string{
		"nodes_per_second", "nodes_total", "searches", "jobs_issued_total", "jobs_finished_total", "members", "threads", "broker_connected",
		"table_stores_total", "table_pushes_total", "messages_sent_total", "received_bytes_total",
		`workers{state="searching"}`, `worker_round_trip_seconds{worker="a"}`, `worker_shards{worker="b"}`,
	} {
		h.until(series, func() bool { return h.Metrics()["brethren_"+series] > 0 })
	}
	h.untilSearching("a", "b")
	workers[0].Kill()
	workers[1].Kill()
	h.until("a re-issue", func() bool { return h.Metrics()["brethren_jobs_reissued_total"] > 0 })
	h.until("the members to go", func() bool { return h.Metrics()["brethren_members"] == 1 })
	h.finish(client)
}
