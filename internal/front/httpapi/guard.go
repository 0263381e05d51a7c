package httpapi

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/time/rate"

	"brethren/internal/api"
)

// admit returns why a request may not reach the API, before its body is read.
func (s *server) admit(r *http.Request) error {
	if !s.rates.allow(hostOf(r.RemoteAddr)) {
		return api.Errorf(api.Busy, "more than %d requests a second from this address", api.MaxRequestRate)
	}
	if !s.sameOrigin(r) {
		return refusal{http.StatusForbidden,
			"a page from another origin may not use this coordinator; behind a reverse proxy, give the coordinator --public-url"}
	}
	if s.Token == "" && !s.AnyHost && !immuneToRebinding(hostOf(r.Host)) {
		return refusal{http.StatusForbidden, fmt.Sprintf(
			"with no secret, this coordinator answers to localhost and IP addresses, not to %.100q", r.Host)}
	}
	if theirs := r.Header.Get(versionHeader); theirs != "" && theirs != strconv.Itoa(api.Version) {
		return api.Invalidf("the client speaks API version %.10s and the coordinator %d: run the same release on both", theirs, api.Version)
	}
	return s.authorize(r)
}

// sameOrigin reports whether a request comes from the coordinator's own page, or from no page at all.
func (s *server) sameOrigin(r *http.Request) bool {
	// A proxy may rewrite Host, so that it no longer matches Origin. A page of another origin cannot set the
	// version header, and one that got here by DNS rebinding lacks the token.
	if s.Token != "" && r.Header.Get(versionHeader) != "" {
		return true
	}
	if s.PublicURL != nil && r.Header.Get("Origin") == s.PublicURL.Scheme+"://"+s.PublicURL.Host {
		return true
	}
	asUnsafe := *r // even a GET holds a search open, so none is exempt
	asUnsafe.Method = http.MethodPost
	return s.origins.Check(&asUnsafe) == nil
}

func (s *server) authorize(r *http.Request) error {
	if s.Token == "" {
		return nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return api.Errorf(api.Denied, "this coordinator needs its secret, as Authorization: Bearer <secret>")
	}
	// Digests all have one length, so the time taken does not reveal the token's length.
	given, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.Token))
	if subtle.ConstantTimeCompare(given[:], wanted[:]) == 0 {
		return api.Errorf(api.Denied, "wrong secret")
	}
	return nil
}

// immuneToRebinding reports whether a host is resolved without DNS, which rules out DNS rebinding.
func immuneToRebinding(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || strings.EqualFold(strings.TrimSuffix(host, "."), "localhost")
}

func hostOf(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		return host
	}
	return strings.Trim(address, "[]")
}

// rateLimiter keeps a token bucket for each address.
type rateLimiter struct {
	mu      sync.Mutex
	buckets map[string]*rate.Limiter
}

// maxBuckets bounds a limiter's memory: past it, all addresses start afresh.
const maxBuckets = 4096

func (l *rateLimiter) allow(address string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	bucket := l.buckets[address]
	if bucket == nil {
		if l.buckets == nil || len(l.buckets) == maxBuckets {
			l.buckets = map[string]*rate.Limiter{}
		}
		bucket = rate.NewLimiter(api.MaxRequestRate, api.MaxRequestRate)
		l.buckets[address] = bucket
	}
	return bucket.Allow()
}
