package deploy

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"brethren/internal/testkit/rig"
	"brethren/internal/testkit/testenv"
)

// newLAN returns a cluster with nothing started, in namespaces of its own.
func newLAN(t *testing.T) *rig.Cluster {
	if testing.Short() {
		t.Skip("it runs real processes")
	}
	t.Parallel()
	network, err := rig.NewNetwork(0)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(network.Close)
	lan, err := rig.New(rig.Config{Dir: t.TempDir(), Network: network})
	check(t, err)
	t.Cleanup(func() {
		lan.Close()
		for _, p := range lan.Processes() {
			if text := p.Stderr.String(); t.Failed() {
				t.Logf("--- %s:\n%s", p.Name, text[max(0, len(text)-3000):])
			}
		}
	})
	return lan
}

// until polls a condition that is expensive to check.
func until(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for start := time.Now(); !condition(); time.Sleep(200 * time.Millisecond) {
		if time.Since(start) > 3*time.Minute {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// kubernetes is an API server with no nodes, on the loopback of a namespace.
type kubernetes struct {
	*rig.Cluster
	t *testing.T
}

func startKubernetes(t *testing.T) kubernetes {
	etcd, server := testenv.Program(t, "etcd"), testenv.Program(t, "kube-apiserver")
	k := kubernetes{newLAN(t), t}
	path := func(name string) string { return filepath.Join(k.Dir, name) }
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	der, err := x509.MarshalECPrivateKey(key)
	check(t, err)
	write(t, path("key"), string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der})))
	write(t, path("tokens"), k.Secret+",admin,1,system:masters\n")
	write(t, path("config"), fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: test,
  clusters: [{name: test, cluster: {server: "https://127.0.0.1:6443", certificate-authority: %q}}],
  users: [{name: test, user: {token: %q}}], contexts: [{name: test, context: {cluster: test, user: test}}]}`, path("apiserver.crt"), k.Secret))

	_, err = k.Start(k.CoordinatorHost, "etcd", exec.Command(etcd, "--data-dir", path("etcd"), "--unsafe-no-fsync",
		"--listen-client-urls", "http://127.0.0.1:2379", "--advertise-client-urls", "http://127.0.0.1:2379", "--listen-peer-urls", "http://127.0.0.1:2380"))
	check(t, err)
	_, err = k.Start(k.CoordinatorHost, "kube-apiserver", exec.Command(server, "--etcd-servers", "http://127.0.0.1:2379",
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none",
		"--cert-dir", k.Dir, "--token-auth-file", path("tokens"), "--service-cluster-ip-range", "10.96.0.0/24",
		"--service-account-issuer", "test", "--service-account-key-file", path("key"), "--service-account-signing-key-file", path("key")))
	check(t, err)
	until(t, "the API server", func() bool { return k.try("kubectl", "get", "--raw", "/readyz").Wait() == 0 })
	return k
}

func (k kubernetes) try(tool string, args ...string) *rig.Process {
	command := exec.Command(testenv.Program(k.t, tool), args...)
	command.Env = []string{"HOME=" + k.Dir, "KUBECONFIG=" + filepath.Join(k.Dir, "config")}
	p, err := k.CoordinatorHost.Start(tool, command)
	check(k.t, err)
	return p
}

// run fails on a warning too, such as a pod that the namespace would not admit.
func (k kubernetes) run(tool string, args ...string) string {
	k.t.Helper()
	p := k.try(tool, args...)
	if p.Wait() != 0 || strings.Contains(p.Stderr.String(), "Warning") {
		k.t.Fatalf("%s %s:\n%s", tool, strings.Join(args, " "), p.Stderr.String())
	}
	return p.Stdout.String()
}

func TestChartInstallsOnARealAPIServer(t *testing.T) {
	helm := testenv.Program(t, "helm")
	k := startKubernetes(t)
	namespace := filepath.Join(k.Dir, "namespace.yaml")
	write(t, namespace, "apiVersion: v1\nkind: Namespace\nmetadata: {name: chess, labels: {pod-security.kubernetes.io/warn: restricted}}")
	k.run("kubectl", "create", "-f", namespace)
	for _, values := range []string{"helm/brethren/values.yaml", "testdata/everything.yaml"} {
		manifest := filepath.Join(k.Dir, "manifest.yaml")
		write(t, manifest, output(t, exec.Command(helm, "template", "dry", "helm/brethren", "-n", "chess", "-f", values)))
		k.run("kubectl", "-n", "chess", "create", "--dry-run=server", "--validate=strict", "-f", manifest)
	}

	secret := func() string {
		return k.run("kubectl", "-n", "chess", "get", "secret", "club-brethren", "-o", "jsonpath={.data.secret}")
	}
	k.run("helm", "-n", "chess", "install", "club", "helm/brethren")
	made := secret()
	k.run("helm", "-n", "chess", "upgrade", "club", "helm/brethren", "--set", "worker.replicas=5,image.tag=next")
	if len(made) < 32 || secret() != made {
		t.Error("the upgrade did not keep the secret that the install made")
	}
	if replicas := k.run("kubectl", "-n", "chess", "get", "deployment", "club-brethren-worker", "-o", "jsonpath={.spec.replicas}"); replicas != "5" {
		t.Errorf("%s workers, want 5", replicas)
	}
}
