package rig

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"brethren/internal/api"
)

const requestTimeout = 20 * time.Second

// Client makes HTTP requests from the host.
func (h *Host) Client(secure *tls.Config) *http.Client {
	return &http.Client{Timeout: requestTimeout,
		Transport: &http.Transport{DialContext: h.Dial, TLSClientConfig: secure, DisableKeepAlives: true}}
}

// Get fetches a path from the host, and fails unless the status is 200.
func (h *Host) Get(addr netip.AddrPort, path, token string) (string, error) {
	request, err := http.NewRequest(http.MethodGet, "http://"+addr.String()+path, nil)
	if err != nil {
		return "", err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := h.Client(nil).Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("GET %s: %s: %s", path, response.Status, body)
	}
	return string(body), err
}

// Get decodes one of the API's routes, from the coordinator's own host.
func (c *Cluster) Get(route string, into any) error {
	body, err := c.CoordinatorHost.Get(c.HTTP, "/api/v1/"+route, c.Secret)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(body), into)
}

// Status returns the cluster's status, or the zero value if the coordinator does not answer.
func (c *Cluster) Status() (status api.Status) {
	_ = c.Get("status", &status)
	return status
}

// Metrics maps each series, with its labels, to its value. It is empty if the process does not answer.
func (h *Host) Metrics(addr netip.AddrPort) map[string]float64 {
	series := map[string]float64{}
	body, _ := h.Get(addr, "/metrics", "")
	for line := range strings.Lines(body) {
		if at := strings.LastIndexByte(line, ' '); at > 0 && line[0] != '#' {
			series[line[:at]], _ = strconv.ParseFloat(strings.TrimSpace(line[at:]), 64)
		}
	}
	return series
}

// Metrics are the worker's own.
func (w Worker) Metrics() map[string]float64 { return w.Host.Metrics(w.HTTP) }

// Metrics are the coordinator's.
func (c *Cluster) Metrics() map[string]float64 { return c.CoordinatorHost.Metrics(c.HTTP) }

// Reports decodes the whole lines that a client with --json has printed so far.
func (p *Process) Reports() (reports []api.Report) {
	for line := range strings.Lines(p.Stdout.String()) {
		var report api.Report
		if strings.HasSuffix(line, "\n") && json.Unmarshal([]byte(line), &report) == nil {
			reports = append(reports, report)
		}
	}
	return reports
}
