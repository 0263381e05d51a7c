package textfile

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestTextIsDecodedOnlyByItsMarkOrName(t *testing.T) {
	const text = "é’\nb\n\n"
	for _, c := range []struct{ saved, encoding, want string }{
		{text, "", text},
		{"\xef\xbb\xbf" + text, "", text},
		{"\xef\xbb\xbf" + text, "latin1", text},
		{"é’\rb\r\r", "", text},
		{"\xff\xfe\xe9\x00\x19\x20\r\x00\n\x00b\x00\n\x00\n\x00", "", text},
		{"\xfe\xff\x00\xe9\x20\x19\x00\n\x00b\x00\n\x00\n", "", text},
		{"\xe9\x00\x19\x20\n\x00b\x00\n\x00\n\x00", "UTF-16LE", text},
		{"\xe9\x92\r\nb\r\n\r\n", "latin1", text},
		{"\xc8\xe2\xe0\xed", "cp1251", "Иван"},
		{"\xc8\xe2\x00\x1a\r\n", "", "\xc8\xe2\x00\x1a\n"},
		{"\xc8\xe2", "utf8", "\xc8\xe2"},
	} {
		reader, err := Open(iotest.OneByteReader(strings.NewReader(c.saved)), c.encoding)
		if err != nil {
			t.Fatal(err)
		}
		got, err := io.ReadAll(reader)
		if err != nil || string(got) != c.want {
			t.Errorf("%q as %q: got %q, %v", c.saved, c.encoding, got, err)
		}
	}
	if _, err := Open(nil, "klingon"); err == nil || !strings.Contains(err.Error(), `unknown encoding "klingon"`) {
		t.Errorf("got %v", err)
	}
}

func TestLinesGoOnAfterALongOne(t *testing.T) {
	const limit = 1 << 20
	full := strings.Repeat("x", limit)
	lines := NewLines(strings.NewReader("a\xe9\x1a\n\uFEFFb\r"+full+"x\n\n"+full), limit)
	for i, want := range []struct {
		text string
		err  error
	}{{"a\xe9", nil}, {"b", nil}, {full[:40], ErrLongLine}, {"", nil}, {full, nil}, {"", io.EOF}} {
		text, err := lines.Next()
		if text != want.text || !errors.Is(err, want.err) || lines.Number != min(i+1, 5) {
			t.Errorf("line %d: got %.50q, %v", lines.Number, text, err)
		}
	}
}

func TestATerminalGetsNoControlCharacters(t *testing.T) {
	var shown strings.Builder
	notices := 0
	to := &terminal{to: &shown, onInvalid: func() { notices++ }}
	if _, err := io.Copy(to, iotest.OneByteReader(strings.NewReader("é’\x1b[2J\u009b\x9b\xe9\a\r\t.\n"))); err != nil {
		t.Fatal(err)
	}
	if want := "é’ [2J \uFFFD\uFFFD  \t.\n"; shown.String() != want || notices != 1 {
		t.Errorf("got %q and %d notices", &shown, notices)
	}
}
