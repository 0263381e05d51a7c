package textfile

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

func TestEveryWayOfSavingGivesTheSameText(t *testing.T) {
	const want = "é’\nb\n\n"
	for name, saved := range map[string]string{
		"UTF-8":        want,
		"BOM":          "\xef\xbb\xbf" + want,
		"joined BOMs":  "é’\n\xef\xbb\xbfb\n\n",
		"Windows-1252": "\xe9\x92\r\nb\r\n\r\n\x1a",
		"mixed":        "é\x92\nb\x00\n\n",
		"CR":           "é’\rb\r\r",
		"UTF-16LE":     "\xff\xfe\xe9\x00\x19\x20\r\x00\n\x00b\x00\n\x00\n\x00",
		"UTF-16BE":     "\xfe\xff\x00\xe9\x20\x19\x00\n\x00b\x00\n\x00\n",
	} {
		got, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(saved))))
		if err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte("a\r\n\xe9\xc3"))
	f.Add(bytes.Repeat([]byte("\xe9\r"), 5000))
	f.Fuzz(func(t *testing.T, saved []byte) {
		text, err := io.ReadAll(NewReader(bytes.NewReader(saved)))
		if err != nil || !utf8.Valid(text) || bytes.ContainsAny(text, "\r\x00") {
			t.Fatalf("got %q, %v", text, err)
		}
	})
}
