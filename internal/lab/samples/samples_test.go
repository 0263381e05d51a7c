package samples

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"brethren/internal/chess"
)

func sample(t *testing.T, fen string, score int16) Sample {
	t.Helper()
	position, err := chess.ParseFEN(fen, false)
	if err != nil {
		t.Fatal(err)
	}
	return Of(&position, score, 9)
}

func write(t *testing.T, path string, all ...Sample) {
	t.Helper()
	writer, err := Append(path)
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	if err := writer.Write(all); err != nil {
		t.Fatal(err)
	}
}

func TestTheSideToMovePlaysUpTheBoard(t *testing.T) {
	s := sample(t, "4k3/p7/8/8/8/8/8/1K4R1 b", -450)
	pieces := []Piece{s.Piece(0), s.Piece(1), s.Piece(2), s.Piece(3)}
	if s.Occupied() != 1<<4|1<<8|1<<57|1<<62 || !slices.Equal(pieces, []Piece{King, 0, Theirs + King, Theirs + 3}) || s.Score() != -450 || s.Tag() != 9 {
		t.Errorf("squares %x, pieces %v, score %d, tag %d", s.Occupied(), pieces, s.Score(), s.Tag())
	}
}

func TestAppendingDropsAHalfWrittenSample(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data")
	a, b, c := sample(t, chess.StartFEN, 1), sample(t, chess.StartFEN, 2), sample(t, chess.StartFEN, 3)
	write(t, path, a, b)
	if err := os.Truncate(path, int64(headerSize+2*size-5)); err != nil {
		t.Fatal(err)
	}
	write(t, path, c)
	if all, err := Read(path, path); err != nil || !slices.Equal(all, []Sample{a, c, a, c}) {
		t.Errorf("read %v, %v", all, err)
	}
}

func TestAFileHasOneWriter(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data")
	first, err := Append(path)
	if err != nil {
		t.Fatal(err)
	}
	defer first.Close()
	if _, err := Append(path); err == nil || !strings.Contains(err.Error(), "another process") {
		t.Errorf("a second writer gets %v", err)
	}
}

func TestBadFilesNameTheirFaultAndStayAsTheyWere(t *testing.T) {
	for want, content := range map[string]string{
		"not a file of":       "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6",
		"version 2":           magic + "\x02\x00\x00\x00",
		"sample 1 is damaged": magic + "\x01\x00\x00\x00" + strings.Repeat("\x00", size),
	} {
		path := filepath.Join(t.TempDir(), "data")
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if writer, err := Append(path); err == nil {
			writer.Close()
		}
		if after, _ := os.ReadFile(path); string(after) != content {
			t.Errorf("%q became %q", content, after)
		}
	}
}
