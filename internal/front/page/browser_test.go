package page_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"brethren/internal/cluster/private"
	"brethren/internal/front/httpapi"
	"brethren/internal/front/page"
	"brethren/internal/testkit/testenv"
)

// serve runs a real cluster behind the page, on loopback. Its workers are paced,
// so that an endless search leaves the processor to the browser.
func serve(t *testing.T, secret string) (url string) {
	backend := testenv.Must(private.Start(private.Config{Workers: 3, Threads: 1, Hash: 4 << 20, MaxNPS: 30_000}))
	server := httptest.NewServer(httpapi.NewHandler(backend, httpapi.ServerConfig{Token: secret, Page: page.Handler()}))
	t.Cleanup(server.Close)
	t.Cleanup(backend.Close)
	return server.URL
}

// startBrowser also fails the test on any exception, or any breach of the page's policy.
func startBrowser(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(2*time.Minute))
	ctx, closeAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err != nil {
				return
			}
			refusedAsAsked := strings.Contains(message.URL, "/api/v1/") && strings.Contains(message.Text, "Failed to load resource")
			if message.Type == chromedp.ConsoleException || message.Type == "error" && !refusedAsAsked {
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
}

const patience = 90 * time.Second

func (u user) do(actions ...chromedp.Action[chromedp.Void]) {
	u.Helper()
	ctx, cancel := context.WithTimeout(u.browser, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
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
			u.Fatalf("%s is %q (%v), want %s", script, got, err, pattern)
		}
	}
}

// sees waits for the text of the visible elements that a selector finds, joined by |.
func (u user) sees(selector, pattern string) {
	u.Helper()
	u.until(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility())
		.map(e => e.matches("input, textarea") ? e.value : e.textContent).join("|")`, selector), pattern)
}

func (u user) counts(selector string, n int) {
	u.Helper()
	u.until(fmt.Sprintf("document.querySelectorAll(%q).length", selector), fmt.Sprintf("^%d$", n))
}

func square(name string) chromedp.CSS { return chromedp.CSS("[data-square=" + name + "]") }

func (u user) click(selectors ...chromedp.CSS) {
	u.Helper()
	for _, selector := range selectors {
		u.do(chromedp.Click(selector))
	}
}

func (u user) press(keys ...string) {
	u.Helper()
	u.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

// choose picks an option, whose pop-up a headless browser cannot show.
func (u user) choose(id, value string) {
	u.Helper()
	u.until(fmt.Sprintf(`(e => (e.value = %q, e.dispatchEvent(new Event("change", {bubbles: true}))))(document.getElementById(%q))`, value, id), "true")
}

func (u user) paste(text string) {
	u.Helper()
	u.until(fmt.Sprintf(`document.getElementById("paste").value = %q`, text), ".")
	u.do(chromedp.SendKeys(chromedp.CSS("#paste"), kb.Enter))
}

// shoot keeps a screenshot, if BRETHREN_SCREENSHOTS names a folder.
func (u user) shoot(name string) {
	u.Helper()
	if dir := os.Getenv("BRETHREN_SCREENSHOTS"); dir != "" {
		if err := os.WriteFile(filepath.Join(dir, name+".png"), testenv.Must(chromedp.Run(u.browser, chromedp.FullScreenshot(100))), 0o644); err != nil {
			u.Error(err)
		}
	}
}
