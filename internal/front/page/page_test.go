package page_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"brethren/internal/front/page"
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
