package page_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"brethren/internal/front/httpapi"
	"brethren/internal/testkit/rig"
	"brethren/internal/testkit/testenv"
)

// cluster is a coordinator and three workers, each a process, on loopback. The
// workers are paced, so that an endless search leaves the processor to the browser.
type cluster struct {
	*rig.Cluster
	url string
}

func startCluster(t *testing.T) cluster {
	c := testenv.Must(rig.New(rig.Config{Binary: testenv.Binary(t, "brethren"), Dir: t.TempDir(), MaxNPS: 30_000}))
	t.Cleanup(c.Close)
	c.Secret = ""
	if err := c.StartCoordinator(); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"attic", "desk", "laptop"} {
		testenv.Must(c.StartWorker(nil, name))
	}
	started := cluster{c, "http://" + c.HTTP.String() + "/"}
	testenv.Eventually(t, "the workers", func() bool {
		status, err := started.client().Status(t.Context())
		return err == nil && len(status.Workers) == 3
	})
	return started
}

// client is another client of the cluster, beside the page.
func (c cluster) client() *httpapi.Client {
	return testenv.Must(httpapi.NewClient(httpapi.ClientConfig{Address: c.HTTP.String()}))
}

// startBrowser also fails the test on any exception, or any breach of the page's policy.
func startBrowser(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(2*time.Minute))
	ctx, closeAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err != nil {
				return
			}
			failedRequest := strings.Contains(message.Text, "Failed to load resource")
			if message.Type == chromedp.ConsoleException || message.Type == "error" && !failedRequest {
				t.Errorf("in the browser: %s (%s:%d)", message.Text, message.URL, message.Line+1)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		closeAllocator()
		<-done
	})
	return ctx
}

// user works the page with a real mouse, finger and keyboard.
type user struct {
	*testing.T
	browser context.Context
	cluster cluster
}

const patience = 90 * time.Second

func (u user) do(actions ...chromedp.Action[chromedp.Void]) {
	u.Helper()
	ctx, cancel := context.WithTimeout(u.browser, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		u.shoot("failed-" + filepath.Base(u.Name()))
		u.Fatal(err)
	}
}

// until waits for a script's value to match a pattern.
func (u user) until(script, pattern string) {
	u.Helper()
	wanted := regexp.MustCompile(pattern)
	tick := time.NewTicker(25 * time.Millisecond)
	defer tick.Stop()
	for deadline := time.Now().Add(patience); ; {
		got, err := chromedp.Run(u.browser, chromedp.Evaluate[string]("String("+script+")"))
		if err == nil && wanted.MatchString(got) {
			return
		}
		if (<-tick.C).After(deadline) {
			u.shoot("failed-" + filepath.Base(u.Name()))
			u.Fatalf("%s is %q (%v), want %s", script, got, err, pattern)
		}
	}
}

// eval returns a script's value, as text.
func (u user) eval(script string) string {
	u.Helper()
	got, err := chromedp.Run(u.browser, chromedp.Evaluate[string]("(async () => String(await ("+script+")))()", chromedp.EvalAwaitPromise))
	if err != nil {
		u.Fatalf("%s: %v", script, err)
	}
	return got
}

// textOf is a script for the text of the visible elements that a selector finds, joined by |.
func textOf(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility())
		.map(e => e.matches("input, textarea, select") ? e.value : e.textContent).join("|")`, selector)
}

func (u user) text(selector string) string {
	u.Helper()
	return u.eval(textOf(selector))
}

// sees waits for that text to match a pattern.
func (u user) sees(selector, pattern string) {
	u.Helper()
	u.until(textOf(selector), pattern)
}

func exactly(text string) string { return "^" + regexp.QuoteMeta(text) + "$" }

// depth is that of the lines on the page.
func (u user) depth() int {
	u.Helper()
	return testenv.Must(strconv.Atoi(u.eval(depthScript)))
}

const depthScript = `Number(document.getElementById("state").textContent.match(/Depth (\d+)/)?.[1] ?? 0)`

func (u user) reaches(depth int) {
	u.Helper()
	u.until(fmt.Sprintf("%s >= %d", depthScript, depth), "true")
}

// open starts as a first visit does, with nothing stored.
func (u user) open() {
	u.Helper()
	u.do(chromedp.EmulateViewport(1360, 780), chromedp.Navigate(u.cluster.url+"icon.svg"))
	u.eval("localStorage.clear(), sessionStorage.clear()")
	u.prefers("light")
	u.visit(u.cluster.url)
	u.counts("#variant option", 3)
}

// visit loads an address afresh, even if only its fragment is new.
func (u user) visit(url string) {
	u.Helper()
	u.do(chromedp.Navigate("about:blank"), chromedp.Navigate(url))
	u.sees("#turn", ".")
}

func (u user) prefers(scheme string) {
	testenv.Must(chromedp.Call(u.browser, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}))
}

func (u user) counts(selector string, n int) {
	u.Helper()
	u.until(fmt.Sprintf("document.querySelectorAll(%q).length", selector), fmt.Sprintf("^%d$", n))
}

func square(name string) chromedp.CSS { return chromedp.CSS("[data-square=" + name + "]") }

// aimScript watches the next click, if it is for a button. It drops one that lands elsewhere.
const aimScript = `(selector => {
	window.aiming = new AbortController();
	window.missed = document.querySelector(selector)?.matches("button") ?? false;
	if (missed) addEventListener("click", event => {
		missed = !event.target.closest(selector);
		if (missed) event.stopImmediatePropagation(), event.preventDefault();
	}, {capture: true, once: true, signal: aiming.signal});
})(%q)`

// click aims again if a button has moved, as it does when a search's lines grow above it. The driver
// finds a button's place first and presses there later, which on a busy machine is long enough to miss.
func (u user) click(selectors ...chromedp.CSS) {
	u.Helper()
	for _, selector := range selectors {
		testenv.Eventually(u, "a click on "+string(selector), func() bool {
			u.until(fmt.Sprintf("document.querySelector(%q) !== null", selector), "true")
			u.eval(fmt.Sprintf(aimScript, selector))
			u.do(chromedp.Click(selector))
			return u.eval("(window.aiming?.abort(), window.missed)") != "true"
		})
	}
}

func (u user) press(keys ...string) {
	u.Helper()
	u.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

// pressSpace differs from press in that a page can cancel the character, as with a real keyboard.
func (u user) pressSpace() {
	for _, kind := range []input.DispatchKeyEventType{"keyDown", "keyUp"} {
		testenv.Must(chromedp.Call(u.browser, input.DispatchKeyEvent, input.DispatchKeyEventParams{
			Type: kind, Key: " ", Code: "Space", Text: " ", WindowsVirtualKeyCode: 32,
		}))
	}
}

// choose picks an option, whose pop-up a headless browser cannot show.
func (u user) choose(id, value string) {
	u.Helper()
	u.until(fmt.Sprintf(`(e => (e.value = %q, e.dispatchEvent(new Event("change", {bubbles: true}))))(document.getElementById(%q))`, value, id), "true")
}

// paste pastes text where the focus is.
func (u user) paste(text string) {
	u.Helper()
	u.eval(fmt.Sprintf(`(data => (data.setData("text/plain", %q), document.activeElement.dispatchEvent(
		new ClipboardEvent("paste", {clipboardData: data, bubbles: true, cancelable: true}))))(new DataTransfer())`, text))
}

// load pastes a game or a FEN, and waits for the board to change.
func (u user) load(text string) {
	u.Helper()
	before := u.text("#fen")
	u.paste(text)
	u.until(fmt.Sprintf(`document.getElementById("fen").value !== %q`, before), "true")
}

// typeIn types into the box, and presses Enter.
func (u user) typeIn(text string) {
	u.Helper()
	u.eval(`document.getElementById("paste").value = ""`)
	u.do(chromedp.SendKeys(chromedp.CSS("#paste"), text+kb.Enter))
}

// copied presses a button, and returns what it puts on the clipboard.
func (u user) copied(button chromedp.CSS) string {
	u.Helper()
	u.eval(`addEventListener("copy", e => window.copied = e.clipboardData.getData("text/plain"), {once: true}), window.copied = ""`)
	u.click(button)
	u.until("window.copied", ".")
	return u.eval("window.copied")
}

// downloaded presses a button, and returns the file that the browser saves.
func (u user) downloaded(button chromedp.CSS, name string) string {
	u.Helper()
	dir := u.TempDir()
	testenv.Must(chromedp.CallBrowser(u.browser, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir}))
	u.click(button)
	var content []byte
	testenv.Eventually(u, "the download of "+name, func() bool {
		content, _ = os.ReadFile(filepath.Join(dir, name))
		return len(content) > 0
	})
	return string(content)
}

// upload chooses a file in a file input.
func (u user) upload(input chromedp.CSS, name, content string) {
	u.Helper()
	path := filepath.Join(u.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		u.Fatal(err)
	}
	u.do(chromedp.SetUploadFiles(input, []string{path}))
}

func (u user) showTab(panel string) {
	u.Helper()
	u.click(chromedp.CSS("#tabs [aria-controls=" + panel + "]"))
}

// shoot keeps a screenshot, if BRETHREN_SCREENSHOTS names a folder.
func (u user) shoot(name string) {
	u.Helper()
	if dir := os.Getenv("BRETHREN_SCREENSHOTS"); dir != "" {
		if err := os.WriteFile(filepath.Join(dir, name+".png"), testenv.Must(chromedp.Run(u.browser, chromedp.CaptureScreenshot())), 0o644); err != nil {
			u.Error(err)
		}
	}
}
