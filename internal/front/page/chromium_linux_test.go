package page_test

import (
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"brethren/internal/cluster/private"
	"brethren/internal/front/httpapi"
	"brethren/internal/front/page"
	"brethren/internal/testkit/testenv"
)

// The scenarios share one browser and one cluster, since both are slow to start.
func TestInChromium(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	browser, cluster := startBrowser(t), startCluster(t)
	for _, scenario := range []struct {
		name string
		play func(user)
	}{
		{"mouse", withTheMouse}, {"keyboard", withTheKeyboard}, {"errors", pastingBadInput},
		{"variations", keepingVariations}, {"pgn", pgnInAndOut}, {"collection", pickingAGame}, {"reload", reloading}, {"undo", undoing},
		{"tabs", inTwoTabs}, {"restricted", besideARestrictedSearch}, {"histories", besideAnotherHistory}, {"engines", withTwoEngines},
		{"analysis", analysing}, {"steady", steppingThroughALine}, {"following", followingTheBoard}, {"outcomes", namingOutcomes},
		{"leaving", leavingThePage}, {"swindle", swindling}, {"shogi", playingShogi}, {"phone", onAPhone}, {"axe", checkingAccessibility}, {"secret", withASecret},
		{"searches", managingSearches}, {"annotation", annotating}, {"trees", growingATree},
		{"first_load", failingTheFirstLoad}, {"frozen", withAFrozenCoordinator}, {"restart", withARestartedCoordinator},
	} {
		t.Run(scenario.name, func(t *testing.T) {
			u := user{t, browser, cluster}
			u.open()
			scenario.play(u)
		})
	}
}

const ruyLopez = `[Event "<b>x</b>"]

1. e4 e5 2. Nf3 Nc6 3. Bb5 {main} a6 (3... Nf6) 4. Ba4 Nf6 5. 0-0 Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Na5 10. Bc2 c5 11. d4 Qc7 *`

// operaGame has 33 plies, and ends in mate.
const operaGame = `[Event "Paris"]
[Date "1858.??.??"]
[White "Morphy"]
[Black "Duke of Brunswick and Count Isouard"]
[Result "1-0"]

1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5
11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0`

const current = "#moves [aria-current=true]"

func withASecret(u user) {
	backend := testenv.Must(private.Start(private.Config{Workers: 1, Threads: 1, Hash: 4 << 20, MaxNPS: 30_000}))
	defer backend.Close()
	server := httptest.NewServer(httpapi.NewHandler(backend, httpapi.ServerConfig{Token: "sésame", Page: page.Handler()}))
	defer server.Close()
	defer u.do(chromedp.Navigate("about:blank"))
	u.visit(server.URL)
	u.sees("#login", "has a secret")
	u.press("wrong", kb.Enter)
	u.sees("#login-error", "not this cluster")
	u.shoot("secret")
	u.press("sésame", kb.Enter)
	u.counts(".worker", 1)
	u.do(chromedp.Reload())
	u.counts("#board .piece", 32)
	u.click("#go")
	u.counts("#lines li", 3)
}
