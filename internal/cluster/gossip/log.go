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
	// symptomWindow is the time within which a symptom must recur to count.
	symptomWindow = 10 * time.Second
	// warningInterval is the time between warnings about one symptom.
	warningInterval = 30 * time.Second
)

// symptoms are the lines of memberlist's log that a user can act on. One lost packet or one pause is
// normal, so some must recur before they cause a warning.
var symptoms = []struct {
	text    string
	times   int
	problem string
	cure    string // a format that takes this member's address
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

// logAdapter sends memberlist's log to slog at debug level, and turns symptoms into warnings.
type logAdapter struct {
	logger *slog.Logger

	mu   sync.Mutex
	addr netip.AddrPort
	seen map[string]*occurrences
}

type occurrences struct {
	since, warned time.Time
	count         int
}

func (l *logAdapter) setAddress(addr netip.AddrPort) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.addr = addr
}

func (l *logAdapter) Write(p []byte) (int, error) {
	line := strings.TrimSpace(string(p))
	l.logger.Debug("gossip", "says", line)
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, symptom := range symptoms {
		if !strings.Contains(line, symptom.text) {
			continue
		}
		if l.seen[symptom.text] == nil {
			l.seen[symptom.text] = &occurrences{}
		}
		if l.seen[symptom.text].add(time.Now(), symptom.times) {
			details := []any{"cure", fmt.Sprintf(symptom.cure, l.addr)}
			if _, from, ok := strings.Cut(line, "from="); ok {
				details = append(details, "from", from)
			}
			l.logger.Warn(symptom.problem, details...)
		}
	}
	return len(p), nil
}

// add counts an occurrence, and reports whether to warn now.
func (s *occurrences) add(now time.Time, times int) bool {
	if now.Sub(s.since) > symptomWindow {
		s.since, s.count = now, 0
	}
	s.count++
	if s.count < times || now.Sub(s.warned) < warningInterval {
		return false
	}
	s.warned = now
	return true
}
