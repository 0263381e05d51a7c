package httpapi

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"brethren/internal/api"
)

var errSilent = errors.New("silent")

// watchedBody ends a request on which the server stays silent for too long.
type watchedBody struct {
	client *Client
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	body   io.ReadCloser // nil until the answer begins
}

// slowestUpload, in bytes a second, gives a large request longer for its answer.
const slowestUpload = 256 << 10

func newWatchedBody(ctx context.Context, client *Client, sent int) *watchedBody {
	w := &watchedBody{client: client}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	w.timer = time.AfterFunc(silenceTimeout+time.Duration(sent/slowestUpload)*time.Second, func() { w.cancel(errSilent) })
	return w
}

func (w *watchedBody) Read(into []byte) (int, error) {
	w.timer.Reset(silenceTimeout)
	n, err := w.body.Read(into)
	w.timer.Stop() // a slow reader is no fault of the server's
	if err != nil && !errors.Is(err, io.EOF) {
		err = w.explain(err)
	}
	return n, err
}

func (w *watchedBody) Close() error {
	w.timer.Stop()
	defer w.cancel(nil)
	if w.body == nil {
		return nil
	}
	return w.body.Close()
}

const portHint = "clients use the coordinator's HTTP port (" + defaultPort + " unless --http says otherwise)"

// explain turns a failed request into an error that names the likely cause and what to do.
func (w *watchedBody) explain(err error) error {
	address := w.client.Address()
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	_, unknownHost := errors.AsType[*net.DNSError](err)
	operation, _ := errors.AsType[*net.OpError](err)
	dialing := operation != nil && operation.Op == "dial"
	switch {
	case errors.Is(context.Cause(w.ctx), errSilent):
		return unreachable("%s has been silent for %v: the coordinator is frozen or cut off, or this is another port; %s", address, silenceTimeout, portHint)
	case w.ctx.Err() != nil:
		return w.ctx.Err()
	case w.body != nil:
		return unreachable("the connection to the coordinator at %s broke: %v", address, err)
	case unknownHost:
		return unreachable("cannot find the host %q: check the coordinator's address", w.client.base.Hostname())
	case dialing && operation.Timeout():
		return unreachable("no answer from %s: check the address, and that no firewall blocks the port", address)
	case dialing:
		return unreachable("cannot connect to %s (%v): check that `brethren coordinator` runs there, with --lan if that is another machine; %s",
			address, operation.Err, portHint)
	case isUntrusted(err):
		return api.Errorf(api.Denied, "cannot trust %s (%v): give its authority's certificate with --tls-ca, and use a name that it lists", address, err)
	case errors.Is(err, http.ErrSchemeMismatch) && w.client.base.Port() == "":
		return unreachable("%s has no TLS on port 443 or %s: check that its reverse proxy runs, or give the coordinator --tls-cert", address, defaultPort)
	case errors.Is(err, http.ErrSchemeMismatch):
		return api.Errorf(api.Failed, "%s does not use TLS: connect to http://%s", address, address)
	case strings.Contains(err.Error(), `"INFO`), strings.Contains(err.Error(), `{\"server_id`):
		return unreachable("%s is the NATS port, which is for workers; %s", address, portHint)
	}
	return unreachable("%s gave no HTTP answer: the coordinator is stopping, or this is the gossip port, which is for workers; %s", address, portHint)
}

func unreachable(format string, args ...any) error {
	return api.Errorf(api.Unreachable, format, args...)
}

// explainAnswer returns the error that an answer stands for, if any.
func (c *Client) explainAnswer(response *http.Response) error {
	theirs, status := response.Header.Get(versionHeader), response.StatusCode
	if theirs == strconv.Itoa(api.Version) && status == http.StatusOK {
		return nil
	}
	data, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16))
	switch {
	case theirs == "" && strings.Contains(string(data), "HTTPS"):
		return api.Errorf(api.Failed, "%s uses TLS: connect to https://%s", c.Address(), c.Address())
	case theirs == "" && status >= http.StatusBadGateway:
		return unreachable("%s answered %s: no coordinator is ready behind it", c.Address(), response.Status)
	case theirs == "" && status == http.StatusRequestEntityTooLarge:
		return api.Errorf(api.Failed, "a proxy at %s refused the request as too large: raise its limit to 65 MB (client_max_body_size in nginx)", c.Address())
	case theirs == "" && status == http.StatusTooManyRequests:
		return api.Errorf(api.Busy, "a proxy at %s answered %s", c.Address(), response.Status)
	case theirs == "" && (status == http.StatusUnauthorized || status == http.StatusForbidden):
		return api.Errorf(api.Denied, "a proxy or web server at %s answered %s: it must pass requests on with their Authorization header", c.Address(), response.Status)
	case theirs == "" && response.Header.Get("Location") != "":
		return api.Errorf(api.Failed, "%s redirects to %.200q: if a coordinator is there, connect to that scheme and host", c.Address(), response.Header.Get("Location"))
	case theirs == "":
		return api.Errorf(api.Failed, "%s is a web server, but not a Brethren coordinator; %s", c.Address(), portHint)
	case theirs != strconv.Itoa(api.Version):
		return api.Errorf(api.Failed, "%s speaks API version %.10s and this program %d: run the same release on both", c.Address(), theirs, api.Version)
	case status == http.StatusUnauthorized:
		cause := "refused the secret: it is wrong, or another cluster's"
		if c.config.Secret == "" {
			cause = "needs a secret"
		}
		return api.Errorf(api.Denied, "%s %s; run the `brethren login` line that the coordinator printed, or give --secret-file or BRETHREN_SECRET", c.Address(), cause)
	}
	body := errorBody{Error: response.Status}
	_ = json.Unmarshal(data, &body) // the status stands in for a missing cause
	for kind, code := range statusOfKind {
		if code == status {
			return api.Errorf(kind, "%s", body.Error)
		}
	}
	if status == http.StatusRequestEntityTooLarge {
		return api.Invalidf("%s", body.Error)
	}
	return api.Errorf(api.Failed, "%s", body.Error)
}
