package broker

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/time/rate"

	"brethren/internal/cluster/secret"
)

const (
	reconnectWait = 100 * time.Millisecond
	dialTimeout   = 2 * time.Second
	writeTimeout  = 2 * time.Second
	// The client gives up on a silent broker after at most four ping intervals.
	pingInterval = time.Second
	maxPingsOut  = 3
	// inboxPrefix keeps replies under brethren.>, the only subjects that a cluster's user must be allowed.
	inboxPrefix = "brethren.inbox"
)

// ClientConfig says how to reach a broker over the network.
type ClientConfig struct {
	URL       string  // one or more, separated by commas
	InProcess *Server // if set, the client connects to this server without the network
	Name      string
	Secret    secret.Secret // for an embedded broker
	Login     nats.Option   // for an external one: see ReadCredentials
	TLS       TLS
	Logger    *slog.Logger
}

// Client is a connection that reconnects by itself. The exception is an error from the server that the NATS
// library does not know: it then closes the connection for good, and the owner must dial again.
type Client struct {
	*nats.Conn
	dialer  *dialer
	failure atomic.Pointer[error]
}

// Dial returns at once, with a client that may still be connecting.
func Dial(config ClientConfig) (*Client, error) {
	c := &Client{dialer: newDialer(config.TLS.config)}
	if config.InProcess != nil {
		conn, err := config.InProcess.Connect(config.Name)
		if err != nil {
			return nil, err
		}
		c.Conn = conn
		return c, nil
	}
	options := append(commonOptions(config.Name, config.Logger),
		nats.RetryOnFailedConnect(true), nats.IgnoreAuthErrorAbort(),
		nats.SetCustomDialer(c.dialer), nats.SkipHostLookup(), nats.Timeout(dialTimeout),
		nats.PingInterval(pingInterval), nats.MaxPingsOutstanding(maxPingsOut),
		nats.FlusherTimeout(writeTimeout), nats.ReconnectOnFlusherError(),
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) {
			if !errors.Is(err, errDialing) && !errors.Is(err, nats.ErrNoServers) {
				c.failure.Store(&err)
			}
		}),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			c.failure.Store(nil)
			config.Logger.Warn("lost the broker; reconnecting", "cause", err)
		}),
		nats.ReconnectHandler(func(conn *nats.Conn) {
			config.Logger.Info("reconnected to the broker", "broker", Redact(conn.ConnectedUrl()))
		}),
		config.Login)
	if config.TLS.Required || strings.Contains(config.URL, "tls://") {
		options = append(options, config.TLS.option)
	}
	if config.Secret.IsSet() {
		public, sign, err := signer(config.Secret)
		if err != nil {
			return nil, err
		}
		options = append(options, nats.Nkey(public, sign))
	}
	var err error
	c.Conn, err = nats.Connect(config.URL, options...)
	if err != nil {
		c.dialer.close()
		return nil, fmt.Errorf("connecting to the broker at %s: %w", Redact(config.URL), err)
	}
	return c, nil
}

func commonOptions(name string, logger *slog.Logger) []nats.Option {
	refusals := rate.Sometimes{Interval: 30 * time.Second}
	return []nats.Option{
		nats.Name(name),
		nats.NoEcho(),
		nats.CustomInboxPrefix(inboxPrefix),
		nats.MaxReconnects(-1),
		nats.ReconnectBufSize(-1), // a job replayed after a reconnection is stale
		nats.ReconnectWait(reconnectWait),
		nats.ReconnectJitter(reconnectWait/2, reconnectWait/2),
		nats.NoCallbacksAfterClientClose(),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrPermissionViolation) {
				refusals.Do(func() {
					logger.Warn("the broker refuses our messages", "cause", err, "cure", "let this user publish and subscribe to brethren.>")
				})
				return
			}
			level := logger.Warn
			if errors.Is(err, nats.ErrSlowConsumer) || errors.Is(err, nats.ErrAuthorization) {
				level = logger.Debug // dropping messages is intended, and Failure reports a refused login
			}
			level("broker connection", "error", err)
		}),
	}
}

// Failure is why the last attempt to connect failed, or nil if none has yet.
func (c *Client) Failure() error {
	if failure := c.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// Redirect moves the connection, with its subscriptions, to another broker.
func (c *Client) Redirect(urls string) error {
	if err := c.SetServerPool(splitURLs(urls)); err != nil {
		return err
	}
	return c.ForceReconnect()
}

// Close ends the connection and any attempt to make it.
func (c *Client) Close() {
	c.Conn.Close()
	c.dialer.close()
}

func splitURLs(urls string) []string {
	list := strings.Split(urls, ",")
	for i, text := range list {
		list[i] = strings.TrimSpace(text)
		if !strings.Contains(text, "://") {
			list[i] = "nats://" + list[i]
		}
	}
	return list
}

// CheckURL validates broker URLs. Its error does not quote them, because they may hold a password.
func CheckURL(urls string) error {
	for _, text := range splitURLs(urls) {
		u, err := url.Parse(text)
		if err != nil || u.Hostname() == "" || u.Scheme != "nats" && u.Scheme != "tls" {
			return errors.New("want nats://HOST[:PORT] or tls://HOST[:PORT], or several with commas")
		}
	}
	return nil
}

// OnLoopback reports whether all the URLs are loopback addresses.
func OnLoopback(urls string) bool {
	return !slices.ContainsFunc(splitURLs(urls), func(text string) bool {
		u, err := url.Parse(text)
		return err != nil || u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback()
	})
}

// Redact leaves the user, password or token out of broker URLs.
func Redact(urls string) string {
	list := splitURLs(urls)
	for i, text := range list {
		scheme, rest, _ := strings.Cut(text, "://")
		list[i] = scheme + "://" + rest[strings.LastIndex(rest, "@")+1:]
	}
	return strings.Join(list, ",")
}
