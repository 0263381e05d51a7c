package samples

import (
	"math/rand/v2"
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

func readAll(path string) ([]Sample, error) {
	reader, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	all := make([]Sample, reader.Count())
	return all, reader.ReadAt(all, 0)
}

func TestKingsAndValidityAgreeWithAPlainLoop(t *testing.T) {
	random, valid := rand.New(rand.NewPCG(1, 1)), 0
	for range 50000 {
		var s Sample
		squares := random.Perm(64)[:random.IntN(35)]
		slices.Sort(squares)
		for _, square := range squares {
			s[square/8] |= 1 << (square % 8)
		}
		for i := range 32 { // also past the last piece, where the nibbles mean nothing
			s[8+i/2] |= byte(random.IntN(12+4*(random.IntN(10)/9))) << (i % 2 * 4)
		}
		var on [16][]int
		for i, square := range squares {
			on[s.Piece(i)] = append(on[s.Piece(i)], square)
		}
		want := len(squares) <= 32 && len(on[King]) == 1 && len(on[Theirs+King]) == 1 && len(slices.Concat(on[12:]...)) == 0
		if s.valid() != want {
			t.Fatalf("%x: valid is %v", s, s.valid())
		}
		if !want {
			continue
		}
		valid++
		if ours, theirs := s.Kings(); ours != on[King][0] || theirs != on[Theirs+King][0] {
			t.Fatalf("%x: kings on %d and %d", s, ours, theirs)
		}
	}
	if valid < 1000 {
		t.Errorf("only %d samples were valid", valid)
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
	if err := os.Truncate(path, int64(headerSize+2*Size-5)); err != nil {
		t.Fatal(err)
	}
	write(t, path, c)
	if all, err := readAll(path); err != nil || !slices.Equal(all, []Sample{a, c}) {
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
		"sample 1 is damaged": magic + "\x01\x00\x00\x00" + strings.Repeat("\x00", Size),
	} {
		path := filepath.Join(t.TempDir(), "data")
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := readAll(path); err == nil || !strings.Contains(err.Error(), want) {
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
