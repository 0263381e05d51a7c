package broker

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"brethren/internal/cluster/secret"
)

const (
	maxConnections   = 4096
	handshakeTimeout = 10 * time.Second
	// The server disconnects a worker that reads nothing for this long or misses this many pings, so that
	// its messages do not pile up. A live worker then reconnects.
	serverWriteDeadline = 5 * time.Second
	serverPingInterval  = 3 * time.Second
	serverMaxPingsOut   = 3
)

// ServerConfig describes an embedded broker.
type ServerConfig struct {
	Listen netip.AddrPort // the zero value listens nowhere; port 0 is a free one
	Secret secret.Secret
	TLS    *tls.Config
	Logger *slog.Logger
}

// Server is an embedded broker.
type Server struct {
	nats   *server.Server
	config ServerConfig
}

// Start returns a broker that is ready for connections.
func Start(config ServerConfig) (*Server, error) {
	options, err := config.options()
	if err != nil {
		return nil, err
	}
	inner, err := server.NewServer(options)
	if err != nil {
		return nil, fmt.Errorf("starting the broker: %w", err)
	}
	log := &serverLog{logger: config.Logger}
	inner.SetLogger(log, false, false)
	inner.Start() // returns once it listens, or has failed to
	if failure := log.fatal.Load(); failure != nil {
		inner.Shutdown()
		return nil, *failure
	}
	return &Server{inner, config}, nil
}

func (c ServerConfig) options() (*server.Options, error) {
	options := &server.Options{
		ServerName:          "brethren",
		DontListen:          !c.Listen.IsValid(),
		NoSigs:              true,
		NoSystemAccount:     true,
		NoFastProducerStall: true, // a frozen worker must not slow the others
		MaxConn:             maxConnections,
		AuthTimeout:         handshakeTimeout.Seconds(),
		TLSTimeout:          handshakeTimeout.Seconds(),
		TLSConfig:           c.TLS,
	}
	if c.Listen.IsValid() {
		options.Host, options.Port = c.Listen.Addr().String(), int(c.Listen.Port())
		if options.Port == 0 {
			options.Port = server.RANDOM_PORT
		}
		options.WriteDeadline = serverWriteDeadline
		options.PingInterval, options.MaxPingsOut = serverPingInterval, serverMaxPingsOut
	}
	if c.Secret.IsSet() {
		public, _, err := signer(c.Secret)
		if err != nil {
			return nil, err
		}
		options.Nkeys = []*server.NkeyUser{{Nkey: public}}
	}
	return options, nil
}

// signer derives an NKey, with which a client proves that it knows the secret
// without sending it.
func signer(s secret.Secret) (public string, sign nats.SignatureHandler, err error) {
	pair, err := nkeys.FromRawSeed(nkeys.PrefixByteUser, s.BrokerSeed())
	if err != nil {
		return "", nil, fmt.Errorf("deriving the broker's credentials: %w", err)
	}
	public, err = pair.PublicKey()
	return public, pair.Sign, err
}

// Port is the port that the broker listens on.
func (s *Server) Port() uint16 { return uint16(s.nats.Addr().(*net.TCPAddr).Port) }

// Connect returns an in-process connection.
func (s *Server) Connect(name string) (*nats.Conn, error) { return s.connect(name, s.nats) }

// ConnectThrough is Connect over a simulated link, which is given the broker's end
// and returns the client's.
func (s *Server) ConnectThrough(name string, link func(net.Conn) net.Conn) (*nats.Conn, error) {
	return s.connect(name, linkedServer{s.nats, link})
}

type linkedServer struct {
	server *server.Server
	link   func(net.Conn) net.Conn
}

func (l linkedServer) InProcessConn() (net.Conn, error) {
	conn, err := l.server.InProcessConn()
	if err != nil {
		return nil, err
	}
	return l.link(conn), nil
}

func (s *Server) connect(name string, through nats.InProcessConnProvider) (*nats.Conn, error) {
	options := append(commonOptions(name, s.config.Logger),
		nats.InProcessServer(through), nats.Timeout(handshakeTimeout))
	if s.config.Secret.IsSet() {
		public, sign, err := signer(s.config.Secret)
		if err != nil {
			return nil, err
		}
		options = append(options, nats.Nkey(public, sign))
	}
	conn, err := nats.Connect("", options...)
	if err != nil {
		return nil, fmt.Errorf("connecting to the embedded broker: %w", err)
	}
	return conn, nil
}

// Close stops the broker and waits for it.
func (s *Server) Close() {
	s.nats.Shutdown()
	s.nats.WaitForShutdown()
}

// serverLog sends the server's log to slog. It records a fatal error instead of exiting the process.
type serverLog struct {
	logger *slog.Logger
	fatal  atomic.Pointer[error]
}

func (l *serverLog) Noticef(format string, v ...any) { l.Debugf(format, v...) }
func (l *serverLog) Errorf(format string, v ...any)  { l.Warnf(format, v...) }
func (l *serverLog) Tracef(string, ...any)           {}

func (l *serverLog) Debugf(format string, v ...any) {
	l.logger.Debug("broker", "says", fmt.Sprintf(format, v...))
}

func (l *serverLog) Warnf(format string, v ...any) {
	l.logger.Warn("broker", "says", fmt.Sprintf(format, v...))
}

func (l *serverLog) Fatalf(format string, v ...any) {
	failure := fmt.Errorf(format, v...)
	for _, value := range v {
		if cause, ok := value.(error); ok {
			failure = cause
		}
	}
	l.fatal.Store(&failure)
}
