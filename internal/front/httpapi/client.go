package httpapi

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"brethren/internal/api"
	"brethren/internal/textfile"
)

const (
	defaultPort = "7940"
	// silenceTimeout is how long a coordinator may be silent before it counts as gone.
	silenceTimeout = 8 * time.Second
	// maxAnswerBytes bounds any one object from a server.
	maxAnswerBytes = 64 << 20
)

// ClientConfig describes a client.
type ClientConfig struct {
	Address string // HOST[:PORT], or a URL
	Secret  string
	// UserAgent is what the coordinator calls this client.
	UserAgent string
	// CAFile holds the certificates to trust. It makes https the default.
	CAFile string
	// Reconnect is how long a stream tries to get a lost coordinator back, and
	// resume its search. With zero it fails at once.
	Reconnect time.Duration
}

// Client is a cluster across the network. Its errors say what went wrong and what to do.
type Client struct {
	config ClientConfig
	base   *url.URL
	http   *http.Client

	reached atomic.Bool // a stream has been open
}

var _ api.Cluster = (*Client)(nil)

// NewClient checks its settings, but does not connect.
func NewClient(config ClientConfig) (*Client, error) {
	base, err := parseAddress(config.Address, config.CAFile != "")
	if err != nil {
		return nil, err
	}
	dialer := &net.Dialer{Timeout: silenceTimeout / 2}
	transport := &http.Transport{
		DialContext:         dialer.DialContext,
		TLSHandshakeTimeout: silenceTimeout,
		MaxIdleConnsPerHost: 256, // a file keeps a stream open for each worker
		IdleConnTimeout:     30 * time.Second,
		DisableCompression:  true,
	}
	if config.CAFile != "" {
		pem, err := textfile.ReadFile(config.CAFile)
		if err != nil {
			return nil, api.Invalidf("reading the certificates to trust: %w", err)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM([]byte(pem)) {
			return nil, api.Invalidf("%s holds no PEM certificate", config.CAFile)
		}
	}
	if base.Port() == "" {
		transport.DialTLSContext = eitherPort((&tls.Dialer{NetDialer: dialer, Config: transport.TLSClientConfig}).DialContext)
	}
	noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{config: config, base: base, http: &http.Client{Transport: transport, CheckRedirect: noRedirect}}, nil
}

func parseAddress(address string, secure bool) (*url.URL, error) {
	text := strings.TrimSpace(address)
	if ip := net.ParseIP(text); ip != nil && strings.Contains(text, ":") {
		text = "[" + text + "]"
	}
	switch {
	case strings.Contains(text, "://"):
	case secure:
		text = "https://" + text
	default:
		text = "http://" + text
	}
	base, err := url.Parse(text)
	if err != nil || base.Host == "" || base.User != nil || base.Scheme != "http" && base.Scheme != "https" {
		return nil, api.Invalidf("%.200q is not a coordinator's address: write HOST, HOST:PORT or https://HOST:PORT", address)
	}
	host, port := base.Hostname(), base.Port()
	if host == "" {
		host = "localhost"
	}
	if port == "" && base.Scheme == "https" && strings.Contains(address, "://") {
		return &url.URL{Scheme: base.Scheme, Host: base.Host, Path: strings.TrimSuffix(base.Path, "/")}, nil // see eitherPort
	}
	if port == "" {
		port = defaultPort
	}
	return &url.URL{Scheme: base.Scheme, Host: net.JoinHostPort(host, port), Path: strings.TrimSuffix(base.Path, "/")}, nil
}

// Address is the coordinator's host, and its port if that is known.
func (c *Client) Address() string { return c.base.Host }

// Close drops the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// call is one request.
type call struct {
	method, path string
	body         []byte
	contentType  string
	events       bool
	slow         bool // its answer may take any time to begin
}

// send returns the body of a successful answer. Reading it fails if the server
// is silent for silenceTimeout.
func (c *Client) send(ctx context.Context, call call) (io.ReadCloser, error) {
	watched := newWatchedBody(ctx, c, len(call.body))
	if call.slow {
		watched.timer.Stop()
	}
	request, err := http.NewRequestWithContext(watched.ctx, call.method, c.base.String()+prefix+call.path, bytes.NewReader(call.body))
	if err != nil {
		watched.Close()
		return nil, err
	}
	request.Header.Set(versionHeader, strconv.Itoa(api.Version))
	request.Header["Idempotency-Key"] = nil // lets the transport retry on a stale connection; not sent
	request.Header.Set("User-Agent", c.config.UserAgent)
	if call.contentType != "" {
		request.Header.Set("Content-Type", call.contentType)
	}
	if call.events {
		request.Header.Set("Accept", eventStream)
	}
	if c.config.Secret != "" {
		request.Header.Set("Authorization", "Bearer "+c.config.Secret)
	}
	response, err := c.http.Do(request) //nolint:bodyclose // watched closes it
	if err != nil {
		defer watched.Close()
		return nil, watched.explain(err)
	}
	watched.body = response.Body
	if err := c.explainAnswer(response); err != nil {
		watched.Close()
		return nil, err
	}
	return watched, nil
}

// ask makes a call and decodes its answer.
func (c *Client) ask(ctx context.Context, call call, into any) error {
	body, err := c.send(ctx, call)
	if err != nil {
		return err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, maxAnswerBytes))
	if err != nil || into == nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("reading the answer of %s: %w", c.Address(), err)
	}
	return nil
}

func searchPath(id string) string { return "/searches/" + url.PathEscape(id) }

// Stop implements api.Cluster.
func (c *Client) Stop(ctx context.Context, id string) error {
	return c.ask(ctx, call{method: "DELETE", path: searchPath(id)}, nil)
}

// Resume implements api.Cluster.
func (c *Client) Resume(ctx context.Context, id string, limits api.Limits) error {
	body, err := json.Marshal(limits)
	if err != nil {
		return err
	}
	return c.ask(ctx, call{method: "POST", path: searchPath(id) + "/resume", body: body, contentType: "application/json"}, nil)
}

// Delete implements api.Cluster.
func (c *Client) Delete(ctx context.Context, id string) error {
	return c.ask(ctx, call{method: "DELETE", path: searchPath(id) + "/record"}, nil)
}

// PonderHit implements api.Cluster.
func (c *Client) PonderHit(ctx context.Context, id string) error {
	return c.ask(ctx, call{method: "POST", path: searchPath(id) + "/ponderhit"}, nil)
}

// Latest implements api.Cluster.
func (c *Client) Latest(ctx context.Context, id string) (report api.Report, err error) {
	err = c.ask(ctx, call{method: "GET", path: searchPath(id)}, &report)
	return report, err
}

// Searches implements api.Cluster.
func (c *Client) Searches(ctx context.Context) ([]api.Summary, error) {
	var list listBody
	err := c.ask(ctx, call{method: "GET", path: "/searches"}, &list)
	return list.Searches, err
}

// Status implements api.Cluster.
func (c *Client) Status(ctx context.Context) (status api.Status, err error) {
	err = c.ask(ctx, call{method: "GET", path: "/status"}, &status)
	return status, err
}

// Trial runs one trial of the scaling benchmark, however long it takes.
func (c *Client) Trial(ctx context.Context, trial api.Trial) (measurement api.Measurement, err error) {
	body, err := json.Marshal(trial)
	if err == nil {
		err = c.ask(ctx, call{method: "POST", path: "/trials", body: body, contentType: "application/json", slow: true}, &measurement)
	}
	return measurement, err
}

// Output implements api.Cluster.
func (c *Client) Output(ctx context.Context, id string, to io.Writer) error {
	body, err := c.send(ctx, call{method: "GET", path: searchPath(id) + "/output"})
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(to, body)
	return err
}

// Load implements api.Cluster.
func (c *Client) Load(ctx context.Context, packed []byte) error {
	return c.ask(ctx, call{method: "POST", path: "/table", body: packed, contentType: "application/octet-stream"}, nil)
}

// Dump implements api.Cluster.
func (c *Client) Dump(ctx context.Context, batch func([]byte) error) error {
	body, err := c.send(ctx, call{method: "GET", path: "/table"})
	if err != nil {
		return err
	}
	defer body.Close()
	for {
		var size uint32
		switch err := binary.Read(body, binary.BigEndian, &size); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case size > api.MaxBatchBytes:
			return fmt.Errorf("%s sent a batch of %d bytes", c.Address(), size)
		}
		packed := make([]byte, size)
		if _, err := io.ReadFull(body, packed); err != nil {
			return err
		}
		if err := batch(packed); err != nil {
			return err
		}
	}
}
