package epd

import (
	"errors"
	"io"
	"strings"
	"testing"

	"brethren/internal/testkit/testenv"
)

const kings = "4k3/8/8/8/8/8/8/R3K3 w Q -"

func TestParse(t *testing.T) {
	for _, c := range []struct{ line, fen, id, best string }{
		{kings, kings + " 0 1", "", ""},
		{kings + "\t7  30", kings + " 7 30", "", ""},
		{kings + ` bm Ra8+ Kd2; id "a; \"b\""; hmvc 3; fmvn 9;`, kings + " 3 9", `a; "b"`, "Ra8+ Kd2"},
		{kings + "  ; bm Ra8 + ; id first try", kings + " 0 1", "first try", "Ra8+"},
		{kings + " 0 5;bm Ra7,Kd2", kings + " 0 5", "", "Ra7 Kd2"},
		{kings + ` c0 "C:\dir\"; id "x";`, kings + " 0 1", "x", ""},
		{kings + ` id "C:\dir\"; bm Kd2`, kings + " 0 1", `C:\dir\`, "Kd2"},
		{kings + ` id "the "best" one"; bm Kd2`, kings + " 0 1", `the "best" one`, "Kd2"},
		{kings + " bm #-12;", kings + " 0 1", "", "#-12"},
	} {
		record, err := Parse(c.line)
		best := strings.Join(record.Moves("bm"), " ")
		if err != nil || record.FEN() != c.fen || record.Value("id") != c.id || best != c.best {
			t.Errorf("%s: got %q, %q, %q, %v", c.line, record.FEN(), record.Value("id"), best, err)
		}
	}
}

func TestReaderNamesBadLinesAndGoesOn(t *testing.T) {
	reader := NewReader(strings.NewReader("# title\r\r" + kings + "\rhello\r8/8/8 x\r" + kings + ` id "open` + "\r" + kings))
	for _, want := range []string{"", "line 4: expected a FEN", "line 5: expected the side", "line 6: in id: a quote", ""} {
		record, err := reader.Next()
		if (err == nil) != (want == "") || err != nil && !strings.HasPrefix(err.Error(), want) || record.Text == "" {
			t.Errorf("got %+v, %v; want %q", record, err, want)
		}
	}
	if _, err := reader.Next(); !errors.Is(err, io.EOF) {
		t.Errorf("at the end: %v", err)
	}
}

func TestWriteKeepsOperationsAndMovesCounters(t *testing.T) {
	record, _ := Parse(kings + ` 3 9; id x y; ce 5`)
	record.Set("ce", "12")
	record.Set("c0", "by me")
	if got, want := record.String(), kings+` id "x y"; ce 12; c0 "by me"; hmvc 3; fmvn 9;`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestQuotedOperandsKeepTheirBytes(t *testing.T) {
	const line = kings + ` c0 "C:\dir\"; c1 "a\b \"c\""; id "` + "\xc8\xe2\xc2\xa0" + `";`
	if record, err := Parse(line); err != nil || len(record.Ops) != 3 || record.String() != line {
		t.Errorf("got %q, %v", record.String(), err)
	}
}

func TestALongLineCostsOnlyItself(t *testing.T) {
	reader := NewReader(strings.NewReader(kings + " c0 " + strings.Repeat("x", maxLine) + "\n" + kings))
	_, long := reader.Next()
	record, err := reader.Next()
	if long == nil || long.Error() != "line 1: the line is longer than the limit of 1 MiB" || err != nil || record.Line != 2 {
		t.Errorf("got %v, then %+v, %v", long, record, err)
	}
}

func TestPublicFiles(t *testing.T) {
	for _, file := range []struct {
		path    string
		records int
	}{
		{"suites/wac.epd", 300}, {"suites/sts-v3.epd", 1500}, {"suites/bratko-kopec.epd", 24},
		{"suites/eigenmann-rapid.epd", 111}, {"suites/eigenmann-endgame.epd", 100}, {"suites/zugzwang.epd", 5},
		{"suites/mates2000.epd", 2000}, {"suites/KRvK1000.epd", 1000}, {"suites/see.epd", 74},
		{"suites/messy/lct2.epd", 35}, {"books/3moves_FRC-5k.epd", 5000}, {"books/endgames-5k.epd", 5000},
		{"perft/standard.epd", 128}, {"perft/chess960-mit.epd", 960}, {"perft/stress.epd", 174},
		{"perft/double-checks.epd", 184},
	} {
		records, err := ReadFile(testenv.Data(t, file.path))
		if err != nil || len(records) != file.records {
			t.Errorf("%s: %d records, %v", file.path, len(records), err)
		}
		for _, record := range records {
			if len(strings.Fields(record.FEN())) != 6 {
				t.Fatalf("%s: line %d has the FEN %q", file.path, record.Line, record.FEN())
			}
		}
	}
}

func FuzzWrittenRecordsReadBack(f *testing.F) {
	f.Add(kings + ` 0 1 ;D1 20; id "a\"b"`)
	f.Add(kings + "; 5; bm e4 +")
	f.Fuzz(func(t *testing.T, text string) {
		record, err := NewReader(strings.NewReader(text)).Next()
		if err != nil {
			return
		}
		again, err := Parse(record.String())
		if err != nil || again.FEN() != record.FEN() || again.Value("id") != record.Value("id") {
			t.Fatalf("%q was written as %q: %v", text, record.String(), err)
		}
	})
}
