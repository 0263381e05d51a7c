package page_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"brethren/internal/front/page"
	"brethren/internal/testkit/testenv"
)

func TestOnlyThePagesFilesAreServed(t *testing.T) {
	for path, want := range map[string]string{"/": "text/html", "/main.js": "text/javascript", "/pieces.svg": "image/svg+xml", "/package.json": "", "/static/": ""} {
		got := httptest.NewRecorder()
		page.Handler().ServeHTTP(got, httptest.NewRequest(http.MethodGet, path, nil))
		guarded := strings.HasPrefix(got.Header().Get("Content-Security-Policy"), "default-src 'self';")
		if want == "" && got.Code != http.StatusNotFound || want != "" && (!guarded || !strings.HasPrefix(got.Header().Get("Content-Type"), want)) {
			t.Errorf("%s: %d, %v", path, got.Code, got.Header())
		}
	}
}

func TestInChromium(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	url := serve(t, "")
	browser := startBrowser(t)
	for _, scenario := range []struct {
		name string
		play func(user)
	}{
		{"mouse", withTheMouse}, {"keyboard", withTheKeyboard}, {"paste", pasting}, {"analysis", analysing},
		{"swindle", swindling}, {"shogi", playingShogi}, {"phone", onAPhone}, {"secret", withASecret},
	} {
		t.Run(scenario.name, func(t *testing.T) {
			u := user{t, browser}
			u.do(chromedp.EmulateViewport(1360, 780), chromedp.Navigate(url))
			u.prefers("light")
			u.counts("#board .piece", 32)
			scenario.play(u)
		})
	}
}

func (u user) prefers(scheme string) {
	testenv.Must(chromedp.Call(u.browser, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}))
}

const ruyLopez = `[Event "<b>x</b>"]

1. e4 e5 2. Nf3 Nc6 3. Bb5 {main} a6 (3... Nf6) 4. Ba4 Nf6 5. 0-0 Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Na5 10. Bc2 c5 11. d4 Qc7 *`

func withTheMouse(u user) {
	u.click(square("e2"))
	u.counts(".target", 2)
	u.click(square("e5"), square("e2"), square("e4"))
	u.sees("#turn", "Black to move")
	u.click("#flip")
	u.counts("#table.flipped", 1)
	u.do(chromedp.DragAndDrop(square("g8"), square("f6")))
	u.sees("#moves button", `^1\. e4\|Nf6$`)

	u.paste("7k/P7/8/8/8/8/8/K7 w - - 0 1")
	u.counts("#board .piece", 3)
	u.click(square("a7"), square("a8"))
	u.sees("#choices button", `a8=N`)
	u.do(chromedp.Click(`//*[@id="choices"]/button[.="a8=R+"]`))
	u.sees("#fen", "^R6k/")
}

func withTheKeyboard(u user) {
	u.press(kb.Tab, kb.Tab, kb.Tab) // past the game and the theme, to a1
	u.press(kb.ArrowRight, kb.Enter, kb.ArrowUp, kb.ArrowUp, kb.ArrowRight, kb.Enter)
	u.sees("#moves button", `^1\. Nc3$`)
	u.until(`document.activeElement.ariaLabel`, "^c3 white knight$")
	u.paste("1... d5 2. e4")
	u.sees("#moves button", `d5\|2\. e4$`)
	u.do(chromedp.Blur(chromedp.CSS("#paste")))
	u.press(kb.Home, kb.ArrowRight, kb.ArrowRight, kb.ArrowLeft)
	u.sees("#moves [aria-current=true]", "Nc3")
	u.press(" ")
	u.counts("#lines li", 3)
	u.press(" ")
	u.sees("#go", "Start")
}

func pasting(u user) {
	u.paste(ruyLopez)
	u.sees("#moves button", `5\. O-O\|.*Qc7$`)
	u.paste("<img src=x>")
	u.sees("#error", `"<img" is not a move`)
	u.sees("#paste", "<img src=x>")
	u.paste("1. f3 e5 2. g4 Qh4#")
	u.sees("#turn", "Black has won")
	u.sees("#error", "^$")
}

func analysing(u user) {
	u.paste(ruyLopez)
	u.sees("#moves", "Qc7")
	u.click("#go")
	u.counts("#arrows g", 3)
	u.sees("#state", `Depth ([6-9]|\d\d)`)
	u.until(`document.querySelectorAll("#chart circle").length > 5`, "true")
	u.sees(".worker", `^([^|]*[1-9][^|]*nodes/s\d+% busy\|?){3}$`)
	u.sees("#tree ul .chip", ".")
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
	u.until("localStorage.clear()", "")
	u.click("#adopt")
	u.sees("#moves button", `Qc7\|12\. [^|]+$`)
	u.counts("#lines li", 0)

	u.click("#go")
	u.paste("1r6/8/8/8/8/1k6/r7/3K4 b - - 0 1")
	u.sees("#score", "^#−[1-9]")
}

func swindling(u user) {
	u.paste("8/8/8/4k3/8/4K3/4P3/8 w - - 0 1")
	u.counts("#board .piece", 3)
	u.choose("swindle", "safe")
	u.choose("mistakes", "any")
	u.click("#go")
	u.sees("#lines li:first-child", "with best play.*Trap: .* is tempting")
	u.shoot("swindle")
	u.click("#lines li:first-child .trap .mistake")
	u.sees(".trap [aria-current=true]", `\?$`)
}

func playingShogi(u user) {
	u.choose("variant", "makadaidai")
	u.counts(".square", 19*19)
	u.click(square("j6"), square("j7"))
	u.sees("#turn", "Black to move")
	u.until(`document.querySelector("[data-square=j7]").title`, "(?i)^j7 white pawn$")
	u.click("#go")
	u.counts("#arrows g", 3)
	u.shoot("shogi")
	u.click("#go")

	u.paste("vK,18/" + strings.Repeat("19/", 8) + "10,vP,8/9,Ln,9/" + strings.Repeat("19/", 7) + "K,18 w")
	u.counts("#board .piece", 4)
	u.click(square("j9"), square("j9")) // a lion may pass, or capture without moving
	u.sees("#choices button", `^[^|]+\|[^|]+\|Cancel$`)
}

func onAPhone(u user) {
	u.do(chromedp.EmulateViewport(390, 800, chromedp.EmulateMobile, chromedp.EmulateTouch))
	u.prefers("dark")
	u.until(`getComputedStyle(document.body).backgroundColor`, `\(19, `)
	u.do(chromedp.Tap(square("d2")), chromedp.Tap(square("d4")))
	u.sees("#moves", "d4")
	u.do(chromedp.Tap(chromedp.CSS("#go")))
	u.sees("#state", `Depth ([6-9]|\d\d)`)
	u.shoot("phone-dark")
	u.prefers("light")
	u.choose("variant", "daidai")
	u.counts(".square", 17*17)
	u.counts("#lines li", 3)
	u.shoot("phone-shogi")
	u.do(chromedp.Tap(chromedp.CSS("#zoom")))
	u.until(`document.querySelector(".square").offsetWidth`, `^4\d$`)
	u.until(`document.documentElement.scrollWidth`, "^390$")
}

func withASecret(u user) {
	u.do(chromedp.Navigate(serve(u.T, "sésame")))
	u.sees("#login", "has a secret")
	u.press("wrong", kb.Enter)
	u.sees("#login-error", "not this cluster")
	u.shoot("secret")
	u.press("sésame", kb.Enter)
	u.counts(".worker", 3)
	u.do(chromedp.Reload())
	u.counts("#board .piece", 32)
	u.click("#go")
	u.counts("#lines li", 3)
	u.do(chromedp.Navigate("about:blank"))
}
