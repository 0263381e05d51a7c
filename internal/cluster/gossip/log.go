package gossip

import (
	"fmt"
	"log/slog"
	"net/netip"
	"strings"
	"sync"
	"time"
)

const (
	// signWindow is the time within which a sign must recur to count.
	signWindow = 10 * time.Second
	// warnEvery spaces the warnings of one kind.
	warnEvery = 30 * time.Second
)

// signs are those of memberlist's lines that a user can act on. One lost packet
// or one pause is no fault, so some must recur first.
var signs = []struct {
	text    string
	times   int
	problem string
	cure    string // given this member's address
}{
	{"UDP probes failed", 6, "a member answers gossip over TCP but not over UDP",
		"open the gossip port for UDP too, on every machine (this one's is %s)"},
	{"Refuting a", 4, "other members keep taking this one for dead",
		"let them reach %s over TCP and UDP, or give --advertise an address that they can reach"},
	{"failed to receive: no installed keys", 1, "refused a member with another secret",
		"give it the secret of the cluster at %s"},
	{"failed to receive: encryption is configured", 1, "refused a peer with no secret",
		"if it is a worker, give it the secret of the cluster at %s"},
}

// logLines turns memberlist's log into slog's: all of it as debug, and the
// signs as warnings.
type logLines struct {
	logger *slog.Logger

	mu    sync.Mutex
	addr  netip.AddrPort
	signs map[string]*sightings
}

type sightings struct {
	since, warned time.Time
	count         int
}

func (l *logLines) setAddress(addr netip.AddrPort) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.addr = addr
}

func (l *logLines) Write(p []byte) (int, error) {
	line := strings.TrimSpace(string(p))
	l.logger.Debug("gossip", "says", line)
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, sign := range signs {
		if !strings.Contains(line, sign.text) {
			continue
		}
		if l.signs[sign.text] == nil {
			l.signs[sign.text] = &sightings{}
		}
		if l.signs[sign.text].add(time.Now(), sign.times) {
			details := []any{"cure", fmt.Sprintf(sign.cure, l.addr)}
			if _, from, ok := strings.Cut(line, "from="); ok {
				details = append(details, "from", from)
			}
			l.logger.Warn(sign.problem, details...)
		}
	}
	return len(p), nil
}

// add counts a sighting, and reports whether it is time to warn.
func (s *sightings) add(now time.Time, times int) bool {
	if now.Sub(s.since) > signWindow {
		s.since, s.count = now, 0
	}
	s.count++
	if s.count < times || now.Sub(s.warned) < warnEvery {
		return false
	}
	s.warned = now
	return true
}
