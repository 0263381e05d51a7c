package page_test

import (
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"brethren/internal/api"
	"brethren/internal/cluster/private"
	"brethren/internal/front/httpapi"
	"brethren/internal/front/page"
	"brethren/internal/testkit/testenv"
)

// entry selects a part of a row in one of the cluster's lists.
func entry(key, part string) string { return `.entry[data-key="` + key + `"] ` + part }

func managingSearches(u user) {
	client := u.cluster.client()
	stream := testenv.Must(client.Start(u.Context(), api.Request{
		ID: "theirs", Position: api.Position{Moves: []string{"b4", "e5"}}, Limits: api.Limits{Infinite: true}, Detach: true,
	}))
	stream.Close()
	u.load(ruyLopez)
	u.showTab("searches")
	u.sees(entry("theirs", ".state"), "running")
	u.sees("#note", "pauses 1 background search")
	u.click("#go")
	u.sees(entry("theirs", ".state"), "waiting")
	u.sees("#live-searches .entry .quiet", "this page")
	u.shoot("searches")

	u.click(chromedp.CSS(entry("theirs", ".open")))
	u.sees("#fen", "^rnbqkbnr/pppp1ppp/8/4p3/1P6/")
	u.sees("#lines li button:first-child", `^2\. `)
	u.click("#go") // which joins the search, and does not pre-empt it
	u.reaches(u.depth() + 1)
	u.sees("#live-searches .state", "^running$")
	u.sees("#note", "search theirs")
	u.click(chromedp.CSS(entry("theirs", ".stop")))
	u.sees("#state", "^Done")
	stopped := u.depth()
	u.click(chromedp.CSS(entry("theirs", ".resume")))
	u.sees("#live-searches .state", "^running$")
	u.reaches(stopped + 1)
	u.click("#live-searches .stop")
	u.counts("#live-searches li", 0)

	u.click("#undo") // opening the search did not lose the game
	u.sees(current, "Qc7")
	u.click("#detach")
	u.sees("#note", "Leaving the page")
	u.visit(u.cluster.url)
	u.showTab("searches")
	u.sees("#live-searches .entry", "running.*detached")
	u.click("#live-searches .open")
	u.counts("#lines li", 3)
	u.sees(current, "Qc7")
	u.reaches(u.depth() + 1) // only a deeper result becomes the newest kept one
	u.click("#live-searches .stop")
	u.counts("#live-searches li", 0)

	u.sees("#state", "^Done")
	kept := u.depth()
	u.sees("#kept-results li:first-child", fmt.Sprintf(`12\. .*depth %d · 3 lines`, kept))
	u.click("#reset", "#kept-results .open")
	u.sees("#note, #fen", `kept result.*\|r1b2rk1/2q1bppp/`)
	u.counts("#lines li", 3)
	u.click("#kept-results .resume")
	u.sees("#live-searches .entry", "running.*detached")
	u.reaches(kept)
	u.click("#live-searches .stop")
	u.counts("#live-searches li", 0)
}

func besideARestrictedSearch(u user) {
	testenv.Must(u.cluster.client().Start(u.Context(), api.Request{
		ID: "h4", SearchMoves: []string{"h4"}, Limits: api.Limits{Infinite: true}, Detach: true,
	})).Close()
	u.showTab("searches")
	u.sees(entry("h4", ".quiet"), "some moves only")
	u.sees("#note", "pauses 1 background search")
	u.click("#go")
	u.counts("#lines li", 3)
	u.click("#go", chromedp.CSS(entry("h4", ".stop")))
	u.counts("#live-searches li", 0)
}

// besideAnotherHistory has two games that reach one FEN. Only one of them has repeated a position.
func besideAnotherHistory(u user) {
	const repeats, plain = "Nf3 Nf6 Ng1 Ng8 Nc3 Nc6 Nf3 Nf6", "Nh3 Nh6 Ng5 Ng4 Nf3 Nf6 Nc3 Nc6"
	for _, games := range [][2]string{{repeats, plain}, {plain, repeats}} {
		id := api.NewID()
		testenv.Must(u.cluster.client().Start(u.Context(), api.Request{
			ID: id, Position: api.Position{Moves: strings.Fields(games[0])}, Limits: api.Limits{Infinite: true}, Detach: true,
		})).Close()
		u.click("#reset")
		u.load(games[1])
		u.showTab("searches")
		u.sees(entry(id, ".state"), "running")
		u.click("#go")
		u.sees(entry(id, ".state"), "waiting")
		u.click("#go")
		if err := u.cluster.client().Stop(u.Context(), id); err != nil {
			u.Fatal(err)
		}
		u.counts("#live-searches li", 0)
	}
}

// withTwoEngines resumes a result of the built-in search where Stockfish is the default.
func withTwoEngines(u user) {
	backend := testenv.Must(private.Start(private.Config{
		Workers: 1, Threads: 1, Hash: 4 << 20, MaxNPS: 30_000, StateDir: u.TempDir(), Engine: testenv.Program(u, "stockfish"),
	}))
	defer backend.Close()
	server := httptest.NewServer(httpapi.NewHandler(backend, httpapi.ServerConfig{Page: page.Handler()}))
	defer server.Close()
	defer u.do(chromedp.Navigate("about:blank"))
	stream := testenv.Must(backend.Start(u.Context(), api.Request{Engine: api.OwnEngine, Limits: api.Limits{Depth: 4}}))
	defer stream.Close()
	testenv.Must(api.Follow(stream, nil))

	u.visit(server.URL)
	u.showTab("searches")
	u.sees("#ended-searches .entry", "Brethren")
	u.click("#kept-results .resume")
	u.reaches(5)
	u.sees("#live-searches .entry", "Brethren")
	u.click("#live-searches .stop")
	u.counts("#live-searches li", 0)
}

func growingATree(u user) {
	u.load("1. e4 c5")
	u.showTab("trees")
	u.click("#grow")
	u.sees("#error", "name")
	u.do(chromedp.SendKeys(chromedp.CSS("#tree-name"), "sicilian"))
	u.choose("tree-time", "100")
	u.click("#grow")
	u.sees("#tree, #tree-state", `^sicilian\|\d\d+ positions.*Growing`)
	u.sees("#tree-moves li:first-child :is(b, .score, .size)", `^2\. \S+\|[+−]?\d\.\d\d\|\d+$`)
	u.click("#stop-growing")
	u.sees("#stop-growing", "^$")
	u.shoot("tree")
	// The best move may not be expanded yet, and then has no moves below it.
	expanded := slices.IndexFunc(strings.Split(u.text("#tree-moves .size"), "|"), func(size string) bool { return size != "0" })
	row := fmt.Sprintf("#tree-moves li:nth-child(%d) ", expanded+1)
	move := u.text(row + "b")
	u.click(chromedp.CSS(row + "button"))
	u.sees(current, exactly(move))
	u.sees("#tree-moves li:first-child b", "^2… ")

	u.click("#tree-root")
	u.sees(current, "c5")
	u.typeIn("h4")
	u.sees(current, "h4")
	u.counts("#tree-moves li", 0)
	u.click("#grow")
	u.sees("#tree-state", "Growing below h4")
	u.sees("#tree-moves li:first-child b", "^2… ")
	u.click("#stop-growing")
	u.sees("#stop-growing", "^$")
	if saved := u.downloaded("#export-pgn", "sicilian.pgn"); !strings.Contains(saved, "2. h4") {
		u.Errorf("the download is\n%s", saved)
	}

	u.click("#reset")
	u.until(`document.getElementById("tree-moves").dataset.empty`, "does not pass")
	u.click("#tree-root")
	u.sees("#tree-moves b", `2\. h4`)
}

// lostQueen has 33 plies, and a blunder by Black that the shallowest search sees.
const lostQueen = `[White "Careful"]
[Black "Careless"]

1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Na5 10. Bc2 c5 11. d4 Qc7
12. Nbd2 Nc6 13. d5 Nd8 14. a4 Rb8 15. axb5 axb5 16. b3 Qa5 17. Rxa5 1-0`

func annotating(u user) {
	u.showTab("files")
	u.choose("file-time", "100")
	u.click("#go") // which holds the annotation back, so that the test can see it unfinished
	u.counts("#lines li", 3)
	u.upload("#upload-file", "queen.pgn", lostQueen)
	u.sees("#file-list .entry", `^queen\.pgn(running|waiting)`)
	u.sees("#file-list .bar, #file-list .stop", `^\|Stop$`)
	u.click("#file-list .stop")
	u.sees("#file-list .state", "^stopped$")
	u.click("#file-list .resume", "#go")
	u.sees("#players", "Careful") // it opens by itself
	u.sees("#file-list .entry", `done34 of 34 positions`)
	u.sees("#errors li", `^White \d.*%\|Black .*[1-9] (inaccurac|mistake|blunder)`)
	u.until(`document.querySelectorAll("#graph circle").length === document.querySelectorAll("#moves > :is(.blunder, .mistake, .inaccuracy)").length`, "true")
	u.sees("#moves .comment", "was best")
	u.until(`document.querySelector("`+current+`").getBoundingClientRect().bottom <= document.getElementById("moves").getBoundingClientRect().bottom + 1`, "true")
	u.click("#graph circle")
	u.sees(current, `\?`)
	u.sees("#graph-score", "inaccuracy|mistake|blunder")
	u.shoot("annotation")
	if saved := u.downloaded("#file-list .download", "queen.annotated.pgn"); !strings.Contains(saved, "[%eval ") {
		u.Errorf("the download is\n%s", saved)
	}

	u.load("1. f3 e5 2. g4")
	u.click("#annotate")
	u.sees("#moves .blunder", `2\. g4\?\?`)
	u.press(kb.End)
	u.sees("#graph-score", "^#−1")
}
