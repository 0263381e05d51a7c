package page_test

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"brethren/internal/testkit/testenv"
)

const chigorin = `[Event "Ruy Lopez, Chigorin Variation"]

1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 (3... Nf6 {The Berlin.} 4. O-O Nxe4) 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O
9. h3 Na5 (9... Nb8 {Breyer's move.} 10. d4 Nbd7) 10. Bc2 c5 11. d4 Qc7 *`

func analysing(u user) {
	u.load(chigorin)
	u.click("#go")
	u.counts("#arrows g", 3)
	u.reaches(13)
	u.until(`document.querySelectorAll("#chart circle").length > 5`, "true")
	u.sees(".worker", `^([^|]*[1-9][^|]*nodes/s\d+% busy\|?){3}$`)
	u.sees("#split-tree ul .chip", ".")
	u.shoot("desktop-light")
	u.click("#go")
	u.sees("#go", "Start")

	u.click("#lines li:first-child .moves button:nth-child(2)")
	u.sees("#fen", " w .* 13$")
	u.press(kb.ArrowLeft)
	u.sees("#lines li:first-child [aria-current=true]", `^12\. `)
	u.click("#theme")
	u.until(`getComputedStyle(document.body).backgroundColor`, `\(19, `)
	u.shoot("desktop-dark")
	u.click("#adopt")
	u.sees("#moves button", `Qc7\|12\. [^|]+$`)
	u.counts("#lines li", 0)

	u.click("#go")
	u.load("1r6/8/8/8/8/1k6/r7/3K4 b - - 0 1")
	u.sees("#score", "^#−[1-9]")
}

func steppingThroughALine(u user) {
	const first = "#lines li:first-child > .moves"
	u.onPhone(390, 720) // where a line is one row, which scrolls
	u.load("1. e4 c5 2. Nf3 d6")
	u.click("#go")
	u.until(`document.querySelectorAll("`+first+` button").length > 7`, "true")
	u.click(first + " button")
	u.press(kb.End)
	u.until(`document.querySelector("`+first+`").scrollLeft > 0 && document.querySelector("#arrows g") === null`, "true")
	// The board may follow a moment later, so wait until it has the line's last position.
	plies := 4 + testenv.Must(strconv.Atoi(u.eval(`document.querySelectorAll("`+first+` button").length`)))
	u.sees("#fen", fmt.Sprintf(" %c .* %d$", "wb"[plies%2], plies/2+1))
	line, fen := u.text(first), u.text("#fen")
	u.reaches(u.depth() + 2)
	u.sees(first+", #fen", exactly(line+"|"+fen))
	u.counts(first+" button:last-child[aria-current=true]", 1)

	u.do(chromedp.DoubleClick(chromedp.CSS("#leave")))
	u.until(`document.querySelector("`+first+`").scrollLeft`, "^0$")
	u.sees(current, "d6")
	u.counts("#table.flipped", 0)
}

func followingTheBoard(u user) {
	u.load("1. d4 Nf6 2. c4 e6")
	u.choose("time", "1000")
	u.click("#go")
	u.sees("#state", "^Done")
	u.sees("#go", "Stop") // since the next position will be searched too
	lines := u.text("#lines")
	u.press(kb.ArrowLeft)
	u.sees("#lines li:first-child button:first-child", "^2… ")
	u.click("#go")
	u.sees("#go", "Start")
	u.press(kb.ArrowLeft)
	u.sees("#state", "Ready")
	u.counts("#lines li", 0)
	u.press(kb.End)
	u.sees("#lines", exactly(lines))
}

// leavingThePage goes where the browser keeps the page alive for its Back button.
func leavingThePage(u user) {
	u.click("#go")
	u.counts("#lines li", 3)
	u.do(chromedp.Navigate(u.cluster.url + "icon.svg"))
	client, began := u.cluster.client(), time.Now()
	testenv.Eventually(u, "the search's end", func() bool { return len(testenv.Must(client.Status(u.Context())).Searches) == 0 })
	if time.Since(began) > 30*time.Second {
		u.Error("the search ended only when the browser dropped the page")
	}
}

func namingOutcomes(u user) {
	u.click("#go")
	for text, want := range map[string]string{
		"1. f3 e5 2. g4 Qh4#":                               "0–1|Checkmate: Black has won",
		"7k/5Q2/6K1/8/8/8/8/8 b":                            "½–½|Draw by stalemate",
		"8/8/8/3k4/8/8/8/1n2K3 w":                           "½–½|Draw by insufficient material",
		"8/8/8/4k3/8/8/8/R3K3 w - - 100 90":                 "½–½|Draw by the fifty-move rule",
		"1. e4 e5 " + strings.Repeat("Nf3 Nf6 Ng1 Ng8 ", 2): "½–½|Draw by threefold repetition",
	} {
		u.load(text)
		u.sees("#score, #state", exactly(want))
		u.sees("#go", "Stop")
	}
}

func swindling(u user) {
	u.load("8/8/8/3k4/8/2n5/8/R3K3 w")
	for mode, meaning := range map[string]string{"safe": "risk nothing", "model": "on average", "bold": "plays for a win"} {
		u.choose("swindle", mode)
		u.sees("#swindle-meaning", meaning)
	}
	u.choose("swindle", "bold")
	u.choose("multipv", "5")
	u.click("#go")
	u.sees("#state", "Traps")
	u.sees("#lines li > .moves button:first-child", `^(1\. (K[df][12]|Ra[35-8]\+?|Rc1)\|?){5}$`) // none of them hangs the rook
	u.sees("#lines li:first-child", "with best play.*Trap: .* is tempting")
	u.shoot("swindle")
	u.click("#lines li:first-child .trap .tempting")
	u.sees(".trap [aria-current=true]", `\?$`)
}

func playingShogi(u user) {
	u.choose("variant", "makadaidai")
	u.counts(".square", 19*19)
	u.click(square("j6"), square("j7"))
	u.sees("#turn", "Black to move")
	u.until(`document.querySelector("[data-square=j7]").title`, `(?i)^j7 white pawn, P$`)
	for _, move := range []string{"a14a13", "a6a7", "b14b13", "s6s7"} {
		u.typeIn(move)
	}
	u.sees(current, exactly("3. P:s6-s7"))
	u.click("#go")
	u.counts("#arrows g", 3)
	u.sees("#lines li:first-child button", `^3… \+?[A-Za-z]+:[a-s]\d+[-x][^|]+\|4\. `)
	u.shoot("shogi")
	u.click("#go", "#zoom")
	const inTable = `(([table, square]) => square.left >= table.left && square.right <= table.right + 1 && square.top >= table.top && square.bottom <= table.bottom)(
		["#table", ".moved:has(.piece)"].map(s => document.querySelector(s).getBoundingClientRect()))`
	u.until(inTable, "true")
	u.press(kb.ArrowLeft)
	u.sees("#piece-name", "^b13 ")
	u.until(inTable, "true")

	u.load("vK,18/" + strings.Repeat("19/", 8) + "10,vP,8/9,Ln,9/" + strings.Repeat("19/", 7) + "K,18 w")
	u.click(square("j9"), square("j9")) // a lion may pass, or capture without moving
	u.sees("#choices button", `^[^|]+\|[^|]+\|Cancel$`)
	u.do(chromedp.Click(`//*[@id="choices"]/button[contains(., "!")]`))
	u.counts("#board .piece", 3)
	game := u.copied("#copy-pgn")
	u.choose("variant", "")
	u.counts(".square", 64)
	u.counts("#table.zoomed", 0)
	u.load(game)
	u.sees(current, `^1\. Ln:j9x!k10`)
}
