package page_test

import (
	"os/exec"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"brethren/internal/testkit/testenv"
)

func keepingVariations(u user) {
	u.load(operaGame)
	u.sees("#players, #result", exactly("Morphy – Duke of Brunswick and Count Isouard|1–0"))
	u.press(kb.Home, strings.Repeat(kb.ArrowRight, 17))
	u.sees(current, "Bg5")
	u.click(square("h7"), square("h6"))
	u.sees(".variation", exactly("9… h6"))
	u.counts("#moves > button", 33)
	u.press(kb.ArrowUp)
	u.sees(current, "b5")
	u.press(kb.ArrowDown)
	u.click("#add-comment")
	u.press("Is <i>this}better?")
	u.click("#comment-save", "#promote")
	u.counts("#moves > button", 18)
	u.sees("#moves > .comment", exactly("Is <i>this}better?"))
	u.click("#cut")
	u.counts("#moves > button", 33)
	u.counts(".variation", 0)
}

const annotated = `[Event "A \"quoted\" name"]
[Site "?"]
[Date "????.??.??"]
[Round "?"]
[White "Иванов"]
[Black "?"]
[Result "1/2-1/2"]
[Annotator "x"]

{ Before the game } 1. e4 $1 { [%eval 0.3] Best by test } ( { Or } 1. d4 d5
( 1... Nf6 2. c4 $14 ) 2. c4 ) 1... e5 $6 { [%eval 0.9] } 2. Nf3 -- 3. Nxe5 $4
{ [%eval -2.5] } 3... Qe7 $2 { [%eval #4] } 1/2-1/2
`

func pgnInAndOut(u user) {
	u.load(strings.Replace(annotated, "e4 $1", "e4!", 1))
	u.sees("#moves > *", exactly("Before the game|1. e4!|Best by test|Or1. d4d51… Nf62. c4 ⩲2. c4|1… e5?!|2. Nf3|--|3. Nxe5??|Qe7?"))
	copied := u.copied("#copy-pgn")
	if strings.Join(strings.Fields(copied), " ") != strings.Join(strings.Fields(annotated), " ") {
		u.Errorf("the PGN came back as\n%s", copied)
	}
	if saved := u.downloaded("#download", "Иванов.pgn"); saved != copied {
		u.Errorf("the download is\n%s", saved)
	}
	if fen := u.copied("#copy-fen"); fen != "rnb1kbnr/ppppqppp/8/4N3/4P3/8/PPPP1PPP/RNBQKB1R w KQkq - 1 4" {
		u.Errorf("the FEN is %s", fen)
	}
	u.click("#go") // of a position after a null move
	u.counts("#lines li", 3)

	u.load("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR b HFhf - 2 9")
	u.typeIn("O-O")
	u.sees("#error", `^9\.\.\. O-O`)
	u.typeIn("d5 Nf3")
	u.sees(current, `10\. Nf3`)
	reader := exec.Command(testenv.Python(u), "-c", `import sys, chess.pgn
game = chess.pgn.read_game(sys.stdin)
print(game.errors, game.board().chess960, game.mainline_moves())`)
	reader.Stdin = strings.NewReader(u.copied("#copy-pgn"))
	if got := string(testenv.Must(reader.Output())); got != "[] True 9... d5 10. Nf3\n" {
		u.Errorf("python-chess reads %s", got)
	}
}

func pickingAGame(u user) {
	u.paste(ruyLopez + "\n\n" + operaGame)
	u.sees("#pick-list b", `^1\. White – Black\|2\. Morphy – Duke`)
	u.shoot("pick")
	u.click("#pick-list li:nth-child(2) button")
	u.sees(current, "Rd8#")
	u.click("#games", "#pick-list li:nth-child(1) button")
	u.sees(current, "Qc7")

	u.upload("#open-file", "old.pgn", "[White \"\xc8\xe2\xe0\xed\xee\xe2\"]\r\n\r\n1. c4 *\r\n")
	u.sees("#pick-list li:nth-child(3)", "Cyrillic.*Иванов")
	u.click("#pick-list li:nth-child(3) button")
	u.sees("#players", "^Иванов")
}

func reloading(u user) {
	u.load(annotated)
	u.click(".variation .variation button")
	moves, fen := u.text("#moves"), u.text("#fen")
	showsTheGame := func() {
		u.Helper()
		u.sees("#moves", exactly(moves))
		u.sees(current, exactly("1… Nf6"))
		u.sees("#fen", exactly(fen))
	}
	u.do(chromedp.Reload())
	showsTheGame()

	u.eval("sessionStorage.clear()") // as closing the tab does
	u.visit(u.cluster.url)
	showsTheGame()
	link := u.copied("#copy-link")
	u.until("location.href", exactly(link))

	u.open() // another browser, which has a game of its own
	u.choose("variant", "daidai")
	u.counts(".square", 17*17)
	u.typeIn("a6a7 a12a11")
	u.counts("#moves button", 2)
	shogiLink := u.copied("#copy-link")
	u.visit(link)
	showsTheGame()
	u.click("#undo")
	u.sees("#variant", "daidai")
	u.do(chromedp.Reload())
	u.sees("#variant", "daidai")
	u.counts("#moves button", 2)

	u.open()
	u.eval("location.href = `" + shogiLink + "`")
	u.sees(current, "a12-a11")
	u.visit(u.cluster.url + "#fen=nonsense")
	u.sees("#error", "link.*Invalid FEN")
	u.sees(current, "a12-a11")
}

func inTwoTabs(u user) {
	u.load(ruyLopez)
	tab, closeTab := chromedp.NewContext(u.browser)
	defer closeTab()
	if err := chromedp.Do(tab); err != nil { // a tab lives only as long as the context of its first use
		u.Fatal(err)
	}
	other := user{u.T, tab, u.cluster}
	other.visit(u.cluster.url)
	other.sees(current, "Qc7")

	u.paste("Nbd2")
	u.sees(current, "Nbd2")
	u.do(chromedp.Navigate("about:blank"))
	other.press(kb.ArrowLeft) // which stores the game without the first tab's move
	other.sees(current, `11\. d4`)
	other.do(chromedp.Reload())
	other.sees(current, `11\. d4`)
	other.click("#undo")
	other.sees(current, "Nbd2")
	other.do(chromedp.Reload())
	other.sees(current, "Nbd2")
	other.click("#undo")
	other.sees(current, `11\. d4`)
}

func undoing(u user) {
	u.load(ruyLopez)
	u.press(kb.ArrowLeft)
	undo := func() {
		u.Helper()
		u.do(chromedp.KeyEvent("z", chromedp.KeyModifiers(kb.ModifierCtrl)))
		u.sees(current, `11\. d4`)
		u.counts("#moves button", 23)
	}
	u.do(chromedp.DoubleClick(chromedp.CSS("#reset")))
	u.counts("#moves button", 0)
	undo()
	u.load(operaGame)
	undo()
	u.choose("variant", "makadaidai")
	u.counts(".square", 19*19)
	undo()
	u.click("#redo")
	u.counts(".square", 19*19)
	u.do(chromedp.Reload())
	u.counts(".square", 19*19)
	// As if a reload had taken the address just before the page wrote its last one.
	u.until(`location.hash === sessionStorage.getItem("brethren-address") && location.hash.includes("makadaidai")`, "true")
	u.eval(`history.replaceState(null, "", sessionStorage.getItem("brethren-earlier-address"))`)
	u.do(chromedp.Reload())
	u.counts(".square", 19*19)
	u.click("#undo")
	u.sees(current, `11\. d4`)
}
