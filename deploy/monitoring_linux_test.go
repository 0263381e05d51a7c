package deploy

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"brethren/internal/engines/uciclient"
	"brethren/internal/testkit/rig"
	"brethren/internal/testkit/testenv"
)

func TestAlertRules(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs other programs")
	}
	output(t, exec.Command(testenv.Program(t, "promtool"), "test", "rules", "testdata/alerts_test.yaml"))
	tests := string(testenv.Must(os.ReadFile("testdata/alerts_test.yaml")))
	for _, rule := range renderMonitoring(t).rules {
		if !strings.Contains(tests, "alertname: "+rule.Alert+"\n") {
			t.Errorf("%s has no test", rule.Alert)
		}
	}
}

type rule struct{ Alert, Expr string }

// monitoring is what the chart gives the Prometheus Operator, Grafana and KEDA.
type monitoring struct {
	job      string
	rules    []rule
	panels   []string          // queries
	triggers map[string]string // queries, by name
}

// monitoringObject has the fields of those objects, and of the Deployments that they refer to.
type monitoringObject struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct {
		Replicas *int
		Selector struct {
			Labels map[string]string `yaml:"matchLabels"`
		}
		Endpoints []struct {
			Port        string
			Relabelings []struct{ Replacement string }
		} `yaml:"podMetricsEndpoints"`
		Groups   []struct{ Rules []rule }
		Target   struct{ Name string } `yaml:"scaleTargetRef"`
		Triggers []struct {
			Name     string
			Metadata struct{ Query string }
		}
	}
}

func renderMonitoring(t *testing.T) monitoring {
	manifest := output(t, exec.Command(testenv.Program(t, "helm"), "template", "club", "helm/brethren", "-n", "chess", "--set",
		"monitoring.podMonitor=true,monitoring.alerts=true,monitoring.dashboard=true,autoscaling.enabled=true,autoscaling.prometheusURL=http://p"))
	m, deployments := monitoring{triggers: map[string]string{}}, map[string]monitoringObject{}
	for decoder := yaml.NewDecoder(strings.NewReader(manifest)); ; {
		var o monitoringObject
		err := decoder.Decode(&o)
		if errors.Is(err, io.EOF) {
			return m
		}
		check(t, err)
		switch o.Kind { // Helm puts the kinds that it does not know last
		case "Deployment":
			deployments[o.Metadata.Name] = o
		case "PodMonitor":
			if !maps.Equal(o.Spec.Selector.Labels, deployments[o.Metadata.Name].Spec.Selector.Labels) || o.Spec.Endpoints[0].Port != "http" {
				t.Errorf("%s does not scrape its Deployment's pods", o.Metadata.Name)
			}
			m.job = o.Spec.Endpoints[0].Relabelings[0].Replacement
		case "PrometheusRule":
			m.rules = o.Spec.Groups[0].Rules
		case "ConfigMap":
			var dashboard struct {
				Panels []struct{ Targets []struct{ Expr string } }
			}
			check(t, json.Unmarshal([]byte(o.Data["brethren.json"]), &dashboard))
			for _, panel := range dashboard.Panels {
				for _, target := range panel.Targets {
					m.panels = append(m.panels, target.Expr)
				}
			}
		case "ScaledObject":
			if target, ok := deployments[o.Spec.Target.Name]; !ok || target.Spec.Replicas != nil {
				t.Error("the autoscaler's target is missing, or has a number of replicas that an upgrade would restore")
			}
			for _, trigger := range o.Spec.Triggers {
				m.triggers[trigger.Name] = trigger.Metadata.Query
			}
		}
	}
}

// startPrometheus scrapes the targets with the PodMonitor's labels, and returns a function that runs a query.
func startPrometheus(t *testing.T, lan *rig.Cluster, program, job string, targets ...netip.AddrPort) func(query string) []string {
	host, config := testenv.Must(lan.Network.AddHost()), filepath.Join(lan.Dir, "prometheus.yaml")
	write(t, config, fmt.Sprintf(`{global: {scrape_interval: 1s}, scrape_configs: [{job_name: %s, static_configs: [{targets: %s, labels: {namespace: chess}}]}]}`,
		job, testenv.Must(json.Marshal(targets))))
	address := netip.AddrPortFrom(host.IP, 9090)
	testenv.Must(lan.Start(host, "prometheus", exec.Command(program,
		"--config.file", config, "--storage.tsdb.path", filepath.Join(lan.Dir, "tsdb"), "--web.listen-address", address.String())))
	until(t, "Prometheus", func() bool { _, err := host.Get(address, "/-/ready", ""); return err == nil })
	return func(query string) (values []string) {
		t.Helper()
		body, err := host.Get(address, "/api/v1/query?query="+url.QueryEscape(query), "")
		check(t, err)
		var answer struct {
			Data struct{ Result []struct{ Value [2]any } }
		}
		check(t, json.Unmarshal([]byte(body), &answer))
		for _, series := range answer.Data.Result {
			if series.Value[1] != "NaN" {
				values = append(values, series.Value[1].(string))
			}
		}
		return values
	}
}

// The cluster starts with no workers, as one that is scaled to zero does.
func TestQueriesOnARealCluster(t *testing.T) {
	program, lan := testenv.Program(t, "prometheus"), newLAN(t)
	m := renderMonitoring(t)
	lan.Binary, lan.MaxNPS = testenv.Binary(t, "brethren"), 10_000
	check(t, lan.StartCoordinator())
	workerHost := testenv.Must(lan.Network.AddHost())
	query := startPrometheus(t, lan, program, m.job, lan.HTTP, testenv.Must(workerHost.Port(7941)))
	await := func(expression, want string) {
		t.Helper()
		until(t, expression+" to be "+want, func() bool { return strings.Join(query(expression), " ") == want })
	}
	await(m.triggers["searches"], "0")
	await(m.triggers["positions"], "0")

	file := filepath.Join(lan.Dir, "many.epd")
	write(t, file, strings.Repeat("rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq -\n", 500))
	client := testenv.Must(lan.StartClient(nil, "analyse", file, "--json", "--time", "20m"))
	testenv.Must(lan.StartClient(nil, "analyse", file, "--detach", "--time", "20m"))
	await("brethren_queued_positions", "1000")
	await(m.triggers["positions"], "5")
	await(m.triggers["searches"], "0") // or more workers would take more positions, and so ask for more workers
	client.Kill()

	gui := testenv.Must(lan.StartEngine(t.Context(), lan.CoordinatorHost, nil, "--hash", "4", "--shard", "4"))
	defer gui.Close()
	testenv.Must(gui.Go(t.Context(), uciclient.Search{Depth: 1}))
	await("brethren_single_searches and brethren_searches > brethren_single_searches", "1")
	await(m.triggers["searches"], "4")
	testenv.Must(lan.StartClient(nil, "tree", "grow", "book", "--positions", "300", "--time", "20m", "--detach"))
	await("brethren_queued_positions", "800") // the detached file and the tree

	testenv.Must(lan.StartWorker(workerHost, "a"))
	testenv.Must(lan.StartClient(nil, "analyse", "--infinite"))
	variables := strings.NewReplacer("$namespace", "chess", "$job", m.job, "$__rate_interval", "1m")
	for _, panel := range m.panels {
		until(t, "data for "+panel, func() bool { return len(query(variables.Replace(panel))) > 0 })
	}
	if len(m.panels) == 0 || len(m.rules) == 0 {
		t.Error("the chart has no dashboard or no alerts")
	}
	for _, rule := range m.rules {
		for _, series := range regexp.MustCompile(`brethren_\w+(\{.*?\})?`).FindAllString(rule.Expr, -1) {
			if len(query(series)) == 0 {
				t.Errorf("%s reads %s, which the cluster does not serve", rule.Alert, series)
			}
		}
	}
}
