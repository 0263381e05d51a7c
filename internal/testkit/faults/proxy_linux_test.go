package faults

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"brethren/internal/testkit/rig"
	"brethren/internal/testkit/testenv"
)

// nginx runs the server blocks on the coordinator's host, in one process, with all its files in the test's folder.
func (h *harness) nginx(servers string) *rig.Process {
	h.t.Helper()
	config := h.write("nginx.conf", fmt.Sprintf(`daemon off; master_process off; pid %[1]s/nginx.pid; error_log stderr; events {}
		http { access_log off; client_body_temp_path %[1]s/body; proxy_temp_path %[1]s/proxy; fastcgi_temp_path %[1]s/fastcgi;
		uwsgi_temp_path %[1]s/uwsgi; scgi_temp_path %[1]s/scgi; server { listen 81; return 200; }
		%s }`, h.Dir, servers))
	process := h.start(h.CoordinatorHost, "nginx", exec.Command(testenv.Program(h.t, "nginx"), "-e", "stderr", "-c", config))
	h.until("nginx", func() bool {
		_, err := h.CoordinatorHost.Get(netip.AddrPortFrom(h.CoordinatorHost.IP, 81), "/", "")
		return err == nil
	})
	return process
}

// browse sends a request as a page does, and returns the status. The headers are names and values in turn.
func (h *harness) browse(client *http.Client, method, url string, headers ...string) int {
	h.t.Helper()
	request, err := http.NewRequest(method, url, strings.NewReader("{}"))
	h.check(err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := client.Do(request)
	h.check(err)
	response.Body.Close()
	return response.StatusCode
}

// largeFile is over nginx's default limit of 1 MB.
func (h *harness) largeFile() string {
	return h.write("large.pgn", strings.Repeat("% "+strings.Repeat("padding ", 100)+"\n", 2000)+"1. e4 *\n")
}

// documentedProxy returns the shipped nginx server block, with a certificate for the coordinator's host.
func (h *harness) documentedProxy() (servers, certFile string) {
	certFile, keyFile := h.certificate("proxy", h.CoordinatorHost.IP.String())
	shipped := string(testenv.Must(os.ReadFile(filepath.Join(testenv.Root(), "deploy/nginx/brethren.conf"))))
	return strings.NewReplacer("/etc/brethren/cert.pem", certFile, "/etc/brethren/key.pem", keyFile).Replace(shipped), certFile
}

// printedSecret returns the variable that the coordinator printed before a command, and its value.
func (h *harness) printedSecret() (variable, secret string) {
	variable, _, _ = strings.Cut(h.printed("login"), " ")
	return variable, strings.TrimPrefix(variable, "BRETHREN_SECRET=")
}

func TestBehindTheDocumentedProxy(t *testing.T) {
	h := newHarness(t, needs{namespaces: true})
	const name = "chess.example.org"
	ip := h.CoordinatorHost.IP.String()
	servers, certFile := h.documentedProxy()
	h.nginx(servers)
	h.Coordinator = h.shell(h.CoordinatorHost, "server", "brethren serve --public-url https://"+name+":443/")
	h.untilPrints(h.Coordinator, "page is at https://"+name+"/")
	variable, secret := h.printedSecret()

	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(testenv.Must(os.ReadFile(certFile)))
	desktop := h.host()
	browser := desktop.Client(&tls.Config{RootCAs: trusted})
	for _, c := range []struct {
		method, path, host, origin, token string
		want                              int
	}{
		{"GET", "/", name, "", "", 200},
		{"POST", "/api/v1/positions", name, "https://" + name, secret, 200},
		{"POST", "/api/v1/positions", name, "https://" + name, "", 401},
		{"POST", "/api/v1/positions", name, "https://other.example", secret, 403},
		{"POST", "/api/v1/positions", "other.example", "https://other.example", "", 401},
		{"GET", "/metrics", name, "", "", 404},
		{"GET", "/metrics", name + ":443", "", "", 404},
		{"GET", "/metrics", ip, "", "", 404},
	} {
		if got := h.browse(browser, c.method, "https://"+ip+c.path, "Host", c.host, "Origin", c.origin, "Authorization", "Bearer "+c.token); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}

	h.exit(h.shell(desktop, "desktop", fmt.Sprintf("%s brethren login https://%s --tls-ca %s", variable, ip, certFile)), 0)
	search := h.shell(desktop, "desktop", "brethren analyse --json --time 20m --moves '"+opening+"'")
	h.untilDeeper(search) // so the proxy does not hold reports back
	h.finish(search)
	h.exit(h.shell(desktop, "desktop", "brethren analyse --detach --depth 1 "+h.largeFile()), 0)
}

// With --lan the coordinator's own port is open too, without TLS. A client must not settle on it.
func TestASearchGoesOnAfterTheProxyRestarts(t *testing.T) {
	h := newHarness(t, needs{namespaces: true})
	url := "https://" + h.CoordinatorHost.IP.String()
	servers, certFile := h.documentedProxy()
	proxy := h.nginx(servers)
	h.Coordinator = h.shell(h.CoordinatorHost, "server", "brethren serve --lan --public-url "+url)
	variable, _ := h.printedSecret()
	desktop := h.host()
	h.exit(h.shell(desktop, "desktop", fmt.Sprintf("%s brethren login %s --tls-ca %s", variable, url, certFile)), 0)
	search := h.shell(desktop, "desktop", "brethren analyse --json --time 20m --moves '"+opening+"'")
	h.untilDeeper(search)

	proxy.Kill()
	h.untilPrints(search, "trying again")
	h.untilPrints(h.shell(desktop, "desktop", "brethren status"), "check that its reverse proxy runs")
	h.nginx(servers)
	h.untilPrints(search, "is back")
	h.finish(search)
}

// A bare proxy_pass rewrites Host, and over plain HTTP a browser sends no Sec-Fetch-Site.
func TestBehindABareProxy(t *testing.T) {
	h, _ := startHarness(t, needs{namespaces: true}, "a")
	h.nginx(fmt.Sprintf(`server { listen 80; location /chess/ { proxy_pass http://%s/; }
		location /moved/ { return 301 https://$host$request_uri; } location /closed/ { return 403; } }`, h.HTTP))
	proxy := "http://" + h.CoordinatorHost.IP.String()
	page := []string{"Origin", proxy, "Authorization", "Bearer " + h.Secret, "Brethren-Api", "1"}
	for want, headers := range map[int][]string{200: page, 403: page[:4], 401: {"Origin", proxy, "Brethren-Api", "1"}} {
		if got := h.browse(h.host().Client(nil), "POST", proxy+"/chess/api/v1/positions", headers...); got != want {
			t.Errorf("with %d headers, got %d, want %d", len(headers)/2, got, want)
		}
	}
	h.untilPrints(h.start(nil, "upload", h.Command("analyse", "--detach", h.largeFile(), "--connect", proxy+":80/chess")), "client_max_body_size")
	for path, says := range map[string]string{"/chess": "1 worker", "/moved": "redirects to", "/closed": "Authorization header"} {
		h.untilPrints(h.start(nil, "status", h.Command("status", "--connect", proxy+":80"+path)), says)
	}
}

func TestHTTPSWithNoPortAlsoReachesTheDefaultOne(t *testing.T) {
	h := newHarness(t, needs{namespaces: true})
	certFile, keyFile := h.certificate("server", h.CoordinatorHost.IP.String())
	h.check(h.StartCoordinator("--tls-cert", certFile, "--tls-key", keyFile))
	h.printed("login")
	for _, rules := range [][]string{nil, {"tcp dport 443 drop"}} {
		h.check(h.CoordinatorHost.Filter(rules...))
		h.exit(h.start(nil, "status", h.Command("status", "--tls-ca", certFile, "--connect", "https://"+h.CoordinatorHost.IP.String())), 0)
	}
}
