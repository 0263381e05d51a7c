package page_test

import (
	"fmt"
	"os"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func withTheMouse(u user) {
	u.click(square("e2"))
	u.counts(".target", 2)
	u.click(square("e5"), square("e2"), square("e4"))
	u.sees("#turn", "Black to move")
	u.click("#flip")
	u.counts("#table.flipped", 1)
	u.do(chromedp.DragAndDrop(square("g8"), square("f6")))
	u.sees("#moves button", `^1\. e4\|Nf6$`)

	u.load("7k/P7/8/8/8/8/8/K7 w - - 0 1")
	u.click(square("a7"), square("a8"))
	u.sees("#choices button", `a8=N`)
	u.do(chromedp.Click(`//*[@id="choices"]/button[.="a8=R+"]`))
	u.sees("#fen", "^R6k/")
}

func withTheKeyboard(u user) {
	u.press(kb.Tab, kb.ArrowRight) // on the menu of games, which must not change
	u.press(kb.Tab, kb.Tab)        // past the theme, to a1
	u.press(kb.ArrowRight, kb.Enter, kb.ArrowUp, kb.ArrowUp, kb.ArrowRight, kb.Enter)
	u.sees("#moves button", `^1\. Nc3$`)
	u.until(`document.activeElement.ariaLabel`, "^c3 white knight$")

	keysWork := func() {
		u.Helper()
		u.press(kb.Home, kb.ArrowRight, kb.ArrowRight, kb.ArrowLeft)
		u.sees(current, "Nc3")
		u.pressSpace()
		u.sees("#go", "Stop")
		u.pressSpace()
		u.sees("#go", "Start")
	}
	u.typeIn("1... d5 2. e4")
	u.sees("#moves button", `d5\|2\. e4$`)
	keysWork()

	u.click("#paste")
	u.load("1. Nc3 e5 2. e4")
	keysWork()

	u.click("#flip")
	keysWork()
	u.counts("#table.flipped", 1)

	u.do(chromedp.Focus(chromedp.CSS("#multipv")))
	u.press(kb.ArrowUp)
	keysWork()
	u.sees("#multipv", "^2$")

	u.do(chromedp.Focus(chromedp.CSS("#last")))
	u.press(kb.Tab)
	u.pressSpace() // a button that was reached with Tab is pressed by Space
	u.counts("#table.flipped", 0)
}

func pastingBadInput(u user) {
	u.load(ruyLopez)
	u.sees("#event", exactly("<b>x</b>"))
	for text, want := range map[string]string{
		"<img src=x>":                      `"<img" is not a move`,
		"12. d5 Ke7":                       `^12\.\.\. Ke7: illegal`,
		"rnbqkbnr/pppppppp/8/8 w KQkq - 0": "^Invalid FEN: ",
		"8/8/8/8/8/8/8/K6k":                "^Invalid FEN: the side to move",
		"vK,18/19/K,18 w":                  "^Invalid FEN: .* ranks",
	} {
		u.paste(text)
		u.sees("#error", want)
		u.sees("#paste", exactly(text))
		u.sees(current, "Qc7")
	}
	u.load("1. e4 e5 2. Nf3 Ke6 3. d4 *")
	u.sees("#error", `illegal move "Ke6".*at Black's move 2`)
	u.sees("#moves > *", exactly("1. e4|e5|2. Nf3|Could not be read: Ke6 3. d4"))
	u.load("8/8/8/3k4/8/2n5/8/R3K3 w")
	u.load("1. Ra5+") // a move in that position
	u.click("#first")
	u.load("1. d4 d5 2. c4") // another game
	u.sees("#error", "^$")
}

// inView waits until the elements that a selector finds lie wholly on the screen.
func (u user) inView(selector string) {
	u.Helper()
	u.until(fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.getBoundingClientRect())
		.map(box => box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth)`, selector), "^true(,true)*$")
}

func (u user) onPhone(width, height int64) {
	u.do(chromedp.EmulateViewport(width, height, chromedp.EmulateMobile, chromedp.EmulateTouch))
	u.eval("scrollTo(0, 0)")
}

func onAPhone(u user) {
	const smallTargets = `[...document.querySelectorAll("button, select, textarea, input")]
		.filter(e => e.checkVisibility() && Math.min(e.offsetWidth, e.offsetHeight) < 40).map(e => e.id || e.textContent)`
	u.onPhone(390, 720)
	u.prefers("dark")
	u.until(`getComputedStyle(document.body).backgroundColor`, `\(19, `)
	u.do(chromedp.Tap(square("d2")), chromedp.Tap(square("d4")))
	u.sees("#moves", "d4")
	u.do(chromedp.Tap(chromedp.CSS("#go")))
	u.reaches(6)
	u.counts("#lines li", 3)
	for _, size := range [][2]int64{{390, 720}, {720, 390}, {844, 390}} {
		u.onPhone(size[0], size[1])
		u.inView("#board, #steps, #go, #lines li")
		u.until(smallTargets, "^$")
		u.until(`document.documentElement.scrollWidth`, fmt.Sprintf("^%d$", size[0]))
		u.shoot(fmt.Sprintf("phone-%d", size[0]))
	}

	u.onPhone(390, 720)
	u.prefers("light")
	u.choose("variant", "daidai")
	u.counts(".square", 17*17)
	u.counts("#lines li", 3)
	u.do(chromedp.Tap(square("i17")))
	u.sees("#piece-name", "(?i)^i17 black king, K$")
	u.inView("#board, #piece-name, #lines li")
	u.shoot("phone-shogi")
	u.do(chromedp.Tap(chromedp.CSS("#zoom")))
	u.until(`document.querySelector(".square").offsetWidth`, `^4\d$`)
	u.until(`document.documentElement.scrollWidth`, "^390$")
}

// passesAxe fails the test on any serious or critical finding of axe-core.
func (u user) passesAxe(state string) {
	u.Helper()
	found := u.eval(`axe.run({resultTypes: ["violations"], rules: {"target-size": {enabled: true}}}).then(({violations}) => violations
		.filter(v => ["serious", "critical"].includes(v.impact)).map(v => v.id + ": " + v.nodes.slice(0, 4).map(n => n.target + " " + n.failureSummary)).join("\n"))`)
	if found != "" {
		u.Errorf("%s:\n%s", state, found)
	}
}

func checkingAccessibility(u user) {
	axe, err := os.ReadFile("node_modules/axe-core/axe.min.js")
	if err != nil {
		u.Skip("axe-core is not installed: run npm ci in this folder")
	}
	u.do(chromedp.Evaluate[chromedp.Void](string(axe) + ";undefined"))
	u.load(annotated)
	u.click("#back", "#go")
	u.reaches(5)
	u.click("#go", "#lines li:first-child button")
	u.passesAxe("a game with its analysis")
	u.prefers("dark")
	u.showTab("searches")
	u.sees("#ended-searches .entry", ".")
	u.passesAxe("the dark theme, with the searches")
	u.prefers("light")
	u.onPhone(390, 720)
	u.showTab("files")
	u.passesAxe("a phone")
	u.paste(ruyLopez + "\n\n" + operaGame)
	u.sees("#pick", "Morphy")
	u.passesAxe("the list of games")
	u.click("#pick-cancel")
	u.choose("variant", "daidai")
	u.counts(".square", 17*17)
	u.showTab("trees")
	u.passesAxe("large shogi, with the trees")
}
