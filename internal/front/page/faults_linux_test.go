package page_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"brethren/internal/testkit/testenv"
)

// failingTheFirstLoad reaches the coordinator through a proxy that drops some requests.
func failingTheFirstLoad(u user) {
	var dropped atomic.Value // a prefix of paths
	proxy := httputil.NewSingleHostReverseProxy(testenv.Must(url.Parse(u.cluster.url)))
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {} // the browser leaves in mid-request
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, dropped.Load().(string)) {
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, r)
	}))
	defer server.Close()
	defer u.do(chromedp.Navigate("about:blank"))

	dropped.Store("/game.js")
	u.do(chromedp.Navigate(server.URL + "/#pgn=1.+e4+c5&ply=1"))
	u.sees("#connection", "did not load")
	dropped.Store("/api/")
	u.sees("#connection", "Reconnecting")
	u.press(kb.ArrowRight, "f", " ")
	u.sees("#state", "Waiting for the coordinator")
	dropped.Store("nothing")
	u.sees("#moves button", `^1\. e4\|c5$`)
	u.sees(current, "e4")
	u.counts("#variant option", 3)
	u.counts("#lines li", 3)
	u.sees("#connection, #error", "^$")
}

func withAFrozenCoordinator(u user) {
	u.load(ruyLopez)
	u.click("#go")
	u.reaches(4)
	u.counts(".worker", 3)
	u.cluster.Coordinator.Signal(syscall.SIGSTOP)
	defer u.cluster.Coordinator.Signal(syscall.SIGCONT)
	// The page times the warning itself, so that a slow test does not count.
	waited := u.eval(`new Promise(resolve => (began => setInterval(() => document.body.matches(".stale") && resolve(Math.round(performance.now() - began)), 20))(performance.now()))`)
	u.Logf("the warning came after %s ms", waited)
	if testenv.Must(strconv.Atoi(waited)) > 5000 {
		u.Errorf("that is more than five seconds")
	}
	u.sees("#connection", "does not answer")
	u.sees("#state, #total", `^Stale · Depth.*\|stale since`)
	u.sees(".worker > .quiet", exactly("stale|stale|stale"))
	u.shoot("frozen")

	u.click("#go")
	u.sees("#go", "Start")
	u.typeIn("d5") // this waits for the coordinator, and must hold up nothing else
	u.press(kb.Home, kb.ArrowRight, kb.ArrowRight)
	u.sees("#fen", "^rnbqkbnr/pppp1ppp/8/4p3/4P3/")
	if game := u.copied("#copy-pgn"); !strings.Contains(game, "Qc7") {
		u.Errorf("the PGN is\n%s", game)
	}

	u.cluster.Coordinator.Signal(syscall.SIGCONT)
	u.sees("#connection", "^$")
	u.sees("#moves", `12\. d5$`)
	u.sees(current, "e5")
	u.showTab("searches")
	u.sees("#ended-searches .entry", ".")
	u.counts("#live-searches li", 0)
}

func withARestartedCoordinator(u user) {
	u.load("1. c4 e5 2. g3")
	u.click("#go")
	u.reaches(8)
	u.cluster.Coordinator.Kill()
	u.sees("#connection", "lost.*Reconnecting")
	u.sees("#state", "^Stale")
	depth := u.depth()
	u.eval(`window.sent = [], window.fetch = (real => (url, request) => (url.endsWith("/searches") && sent.push(request.body), real(url, request)))(fetch)`)
	if err := u.cluster.StartCoordinator(); err != nil {
		u.Fatal(err)
	}
	u.sees("#notice", "back")
	u.until("JSON.parse(sent.at(-1) ?? null)?.resume.depth", fmt.Sprintf("^%d$", depth))
	u.reaches(depth + 1)
	u.sees("#go", "Stop")
	u.sees("#connection, #error", "^$")
}
