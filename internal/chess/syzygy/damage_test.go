package syzygy

import (
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/lab/endings"
	"brethren/internal/testkit/testenv"
)

const knightFEN = "8/8/8/4k3/8/8/8/KN6 w - - 0 1"

// signed appends the correct checksum to a file's body.
func signed(body []byte) []byte {
	body = append(slices.Clone(body), make([]byte, -len(body)&(blockAlignment-1))...)
	low, high := foldDigest(digest(body))
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(body, low), high)
}

// knightTable is a whole table for KNvK: both sides to move have one value.
func knightTable() []byte {
	const draw = byte(Draw - Loss)
	return signed(append(slices.Clone(magics[wdlFile]), 1, 0, 0x66, 0x22, 0xee, 0, flagConstant, draw, flagConstant, draw))
}

func write(t testing.TB, folder, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func realTable(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(testenv.Data(t, "syzygy/tables/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestABadFileIsNamedOnceAndLeftOut(t *testing.T) {
	good := knightTable()
	changed := func(at int, to byte) []byte { data := slices.Clone(good); data[at] = to; return data }
	for cause, data := range map[string][]byte{
		"has 0 bytes":   nil,
		"cut short":     good[:70],
		"not a Syzygy":  changed(0, 0),
		"other pieces":  changed(7, 0x44),
		"out of order":  changed(5, 0x33),
		"checksum":      changed(40, 1),
		"are invalid":   changed(10, 0),
		"is no outcome": signed(changed(11, 9)[:blockAlignment]),
	} {
		folder := t.TempDir()
		path := write(t, folder, "KNvK.rtbw", data)
		tables, warnings := open(t, folder)
		for range 2 {
			if _, ok := tables.WDL(position(t, knightFEN)); ok {
				t.Errorf("%s: the file answered", cause)
			}
		}
		if log := warnings(); strings.Count(log, filepath.Base(path)) != 1 || !strings.Contains(log, cause) {
			t.Errorf("want one warning of %q, got:\n%s", cause, log)
		}
	}
}

func TestSeveralFolders(t *testing.T) {
	cut, sound, empty := t.TempDir(), t.TempDir(), t.TempDir()
	write(t, cut, "KNvK.rtbw", knightTable()[:64])
	write(t, sound, "KNvK.rtbw", knightTable())
	write(t, sound, "KBvK.rtbz", knightTable())
	tables, warnings := open(t, strings.Join([]string{cut, filepath.Join(cut, "absent"), "", empty, sound}, string(filepath.ListSeparator)))
	if wdl, ok := tables.WDL(position(t, knightFEN)); !ok || wdl != Draw {
		t.Errorf("got %d, %t", wdl, ok)
	}
	log := warnings()
	for _, want := range []string{"cut short", "absent", "holds no", "KBvK.rtbw"} {
		if !strings.Contains(log, want) {
			t.Errorf("no warning of %q in:\n%s", want, log)
		}
	}
}

func TestAFileThatIsCutWhileMapped(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a mapped file cannot be cut")
	}
	folder := t.TempDir()
	path := write(t, folder, "KRvK.rtbw", realTable(t, "KRvK.rtbw"))
	tables, warnings := open(t, folder)
	pos := position(t, "8/8/8/4k3/8/8/8/KR6 b - - 0 1")
	if wdl, _ := tables.WDL(pos); wdl != Loss {
		t.Fatalf("got %d", wdl)
	}
	if err := os.Truncate(path, 0); err != nil {
		t.Fatal(err)
	}
	if _, ok := tables.WDL(pos); ok || !strings.Contains(warnings(), "KRvK.rtbw") {
		t.Error("the cut went unnoticed")
	}
}

func TestALargeFileIsVerifiedToo(t *testing.T) {
	folder, data := t.TempDir(), realTable(t, "KNNvKQ.rtbw")
	data[len(data)/2]++
	write(t, folder, "KNNvKQ.rtbw", data)
	tables, warnings := open(t, folder)
	tables.WDL(position(t, "q6k/8/8/8/8/8/8/1NNK4 w - - 0 1"))
	if log := warnings(); !strings.Contains(log, "checksum") {
		t.Errorf("got:\n%s", log)
	}
}

func TestWithoutDTZTheRootKeepsItsOutcome(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "KRvK.rtbw", realTable(t, "KRvK.rtbw"))
	tables, warnings := open(t, folder)
	g := &chess.Game{Position: *position(t, "8/8/8/4k3/8/8/8/K2R4 w - - 0 1")}
	moves := g.Position.LegalMoves()
	verdict, _ := tables.Best(g, moves, false)
	if verdict.Outcome != Win || verdict.Plies != 0 || len(verdict.Moves) != len(moves)-3 { // three hang the rook
		t.Errorf("got %+v", verdict)
	}
	if log := warnings(); !strings.Contains(log, "KRvK.rtbz") {
		t.Errorf("got:\n%s", log)
	}
}

// probeDamaged gives a damaged file a correct checksum, so that the decoder meets the damage, as it would
// in a file too large to verify.
func probeDamaged(t *testing.T, folder, name string, body []byte) {
	path := write(t, folder, name, signed(body))
	tables, warnings := open(t, folder+string(filepath.ListSeparator)+testenv.Data(t, "syzygy/tables"))
	rng := rand.New(rand.NewPCG(8, 8))
	for range 40 {
		pos := endings.Random(strings.TrimSuffix(name, filepath.Ext(name)), rng)
		if _, ok := tables.DTZ(&pos); !ok {
			if log := warnings(); log != "" && !strings.Contains(log, name) {
				t.Errorf("the warning does not name %s:\n%s", name, log)
			}
			break
		}
	}
	warnings()
	os.Remove(path)
}

var damagedNames = []string{"KPvK.rtbw", "KPvK.rtbz", "KRvK.rtbw", "KRvK.rtbz"}

func TestDamageNeitherCrashesNorHangs(t *testing.T) {
	rng, folder := rand.New(rand.NewPCG(9, 9)), t.TempDir()
	for i := range 200 {
		name := damagedNames[i%len(damagedNames)]
		body := realTable(t, name)
		body = body[:len(body)-checksumSize]
		for range 1 + rng.IntN(4) {
			body[rng.IntN(1+rng.IntN(len(body)))] = byte(rng.Uint32())
		}
		if i%7 == 0 {
			body = body[:rng.IntN(len(body))]
		}
		probeDamaged(t, folder, name, body)
	}
}

func FuzzDamage(f *testing.F) {
	for i, name := range damagedNames {
		f.Add(uint8(i), realTable(f, name))
	}
	f.Fuzz(func(t *testing.T, which uint8, body []byte) {
		probeDamaged(t, t.TempDir(), damagedNames[int(which)%len(damagedNames)], body)
	})
}
