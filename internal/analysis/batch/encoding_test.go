package batch_test

import (
	"path/filepath"
	"strings"
	"testing"

	"brethren/internal/analysis/batch"
	"brethren/internal/api"
)

const petrov = "\xcf\xe5\xf2\xf0\xee\xe2" // Петров in Windows-1251

func TestTextKeepsItsBytesUnlessItsEncodingIsNamed(t *testing.T) {
	const game, record = `[White "` + petrov + `"] 1. e4 {` + petrov + "\x1b[2J} *", mateIn1 + ` id "` + petrov + `";`
	on := startCluster(t)
	for _, c := range []struct {
		input, encoding string
		json            bool
		want, warning   string
	}{
		{game, "", false, `[White "` + petrov + `"]`, ""},
		{game, "", false, "{ " + petrov + "\x1b[2J }", ""},
		{game, "", true, `"played":"e4"`, ""},
		{game, "cp1251", false, `[White "Петров"]`, ""},
		{`[White "` + "\xff" + `"] 1. e4`, "shift_jis", false, "[%eval", "check --encoding"},
		{record, "", false, `id "` + petrov + `";`, ""},
		{record, "windows-1251", true, `"name":"Петров"`, ""},
		{record + "\n" + record, "", true, `{"type":"warning","line":1,`, "not UTF-8, which JSON needs: name the file's encoding with --encoding"},
	} {
		file := analysisOf(c.input)
		file.Encoding, file.JSON = c.encoding, c.json
		var warnings []string
		file.OnWarning = func(err error) { warnings = append(warnings, err.Error()) }
		out := analyse(t, on, file)
		if !strings.Contains(out, c.want) || len(warnings) != min(len(c.warning), 1) || !strings.Contains(strings.Join(warnings, ""), c.warning) {
			t.Errorf("%q as %q: got %q and %q", c.input, c.encoding, out, warnings)
		}
	}
}

func TestADetachedFileHasItsEncodingAndVariations(t *testing.T) {
	dir, request := t.TempDir(), analysisOf("").Search
	request.File = &api.File{Content: []byte(`[White "` + petrov + `"] 1. e4 (1. d4) e5 2. Ke3`), Encoding: "cp1251", Variations: true}
	if err := batch.RunDetached(t.Context(), startCluster(t), request, dir, nil); err != nil {
		t.Fatal(err)
	}
	wantAll(t, read(filepath.Join(dir, "output")), "Петров", `\( 1\. d4\S* \{ \[%eval`, `\{ Could not be read: 2\. Ke3 \}`)
}
