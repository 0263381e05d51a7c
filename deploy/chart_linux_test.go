package deploy

import (
	"crypto/tls"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"brethren/internal/api"
	"brethren/internal/testkit/rig"
	"brethren/internal/testkit/testenv"
)

const publicName = "chess.example.org"

func TestChartsPodsFormACluster(t *testing.T) {
	for name, values := range map[string]string{
		"the defaults":         "logFormat=json",
		"TLS and a token":      "tls.existingSecret=certificate,apiToken=for-clients",
		"a public certificate": "tls.existingSecret=certificate,tls.publicName=" + publicName,
		"an external broker":   "nats.url=nats://10.77.0.1:4222", // the first host
	} {
		t.Run(name, func(t *testing.T) { runChart(t, values) })
	}
}

func runChart(t *testing.T, values string) {
	helm := testenv.Program(t, "helm")
	k := &kubelet{Cluster: newLAN(t), t: t, pods: map[string]podSpec{}, secrets: map[string]map[string]string{}}
	k.Binary = testenv.Binary(t, "brethren")
	k.load(output(t, exec.Command(helm, "template", "club", "helm/brethren", "--set", values,
		"--set", "worker.resources.limits.cpu=1,worker.resources.limits.memory=168Mi,worker.tablebases.emptyDir.medium=Memory")))
	if strings.HasPrefix(values, "nats.url") {
		k.Broker = testenv.Program(t, "nats-server")
		check(t, k.StartBroker())
	}
	name, public := k.headless, strings.Contains(values, publicName)
	if public {
		name = publicName
	}
	certificate, key, trusted, err := rig.Certificate(name, "10.77.0.4", "10.77.0.5") // the coordinators' hosts
	check(t, err)
	k.secrets["certificate"] = map[string]string{"tls.crt": string(certificate), "tls.key": string(key), "ca.crt": string(certificate)}
	if public {
		delete(k.secrets["certificate"], "ca.crt")
		k.systemRoots = string(certificate)
	}
	write(t, filepath.Join(k.Dir, "ca.crt"), string(certificate))
	k.Secret = k.secrets["club-brethren"]["api-token"]
	if k.Secret == "" {
		k.Secret = k.secrets["club-brethren"]["secret"]
	}
	prober := k.CoordinatorHost.Client(&tls.Config{RootCAs: trusted})

	workers := []*rig.Process{k.start("worker", "worker-1"), k.start("worker", "worker-2")}
	until(t, "a worker to miss the name", func() bool { return workers[0].Stderr.Has(k.headless, "does not resolve") })
	if !workers[0].Stderr.Has(`"threads":1,"hash_mb":16,"shard_mb":16`) || k.ready(prober, "worker", workers[0]) {
		t.Error("want a worker that is sized by its limits, and not ready yet")
	}
	for _, name := range []string{"coordinator-1", "coordinator-2"} { // the second on a new address
		coordinator := k.start("coordinator", name)
		k.publish(coordinator)
		until(t, "the coordinator", func() bool { return k.ready(prober, "coordinator", coordinator) })
		until(t, "the workers", func() bool { return k.ready(prober, "worker", workers[0]) && k.ready(prober, "worker", workers[1]) })
		until(t, "a search by both workers", func() bool { return len(k.search(k.url("coordinator", coordinator)).Workers) == 2 })
		coordinator.Signal(syscall.SIGTERM)
		if coordinator.Wait() != 0 {
			t.Error("the coordinator ended badly")
		}
	}
	for _, p := range k.Processes() {
		if secret := k.secrets["club-brethren"]["secret"]; p.Stdout.Has(secret) || p.Stderr.Has(secret) {
			t.Errorf("%s logged the secret", p.Name)
		}
	}
}

func (k *kubelet) ready(prober *http.Client, role string, p *rig.Process) bool {
	response, err := prober.Get(k.url(role, p) + k.pods[role].Containers[0].Readiness.Get.Path)
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// search runs one to its end, from another host.
func (k *kubelet) search(url string) api.Report {
	args := []string{"analyse", "--json", "--nodes", "150000", "--moves", "e4 e5 Nf3 Qh4", "--connect", url}
	if strings.HasPrefix(url, "https") {
		args = append(args, "--tls-ca", filepath.Join(k.Dir, "ca.crt"))
	}
	client, err := k.Start(k.CoordinatorHost, "client", k.Command(args...))
	check(k.t, err)
	until(k.t, "the search", client.Ended)
	reports := client.Reports()
	if client.Wait() != 0 || len(reports) == 0 || *reports[len(reports)-1].BestMove != "f3h4" {
		k.t.Fatalf("the search printed %s", client.Stdout.String())
	}
	return reports[len(reports)-1]
}
