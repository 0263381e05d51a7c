package chess

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"brethren/internal/testkit/testenv"
)

const kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"

func mustParse(t testing.TB, fen string) *Position {
	t.Helper()
	p, err := ParseFEN(fen, false)
	if err != nil {
		t.Fatalf("%s: %v", fen, err)
	}
	return &p
}

// records splits the lines of a data file at their semicolons.
func records(t *testing.T, path string) (all [][]string) {
	t.Helper()
	data, err := os.ReadFile(testenv.Data(t, path))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if fields := strings.Split(strings.TrimSpace(line), ";"); len(fields) > 1 {
			all = append(all, fields)
		}
	}
	return all
}

func TestPerft(t *testing.T) {
	for fen, want := range map[string]uint64{StartFEN: 197281, kiwipete: 4085603} {
		p := mustParse(t, fen)
		if plain, hashed := p.Perft(4), p.HashedPerft(4, make(PerftTable, 999)); plain != want || hashed != want {
			t.Errorf("%s: %d plain and %d hashed, want %d", fen, plain, hashed, want)
		}
	}
}

// TestPerftSuites checks the small counts, or those up to BRETHREN_PERFT: 1e10 takes in all.
func TestPerftSuites(t *testing.T) {
	limit, table := uint64(400_000), PerftTable(nil)
	if testing.Short() {
		limit = 30_000
	}
	if most, err := strconv.ParseFloat(os.Getenv("BRETHREN_PERFT"), 64); err == nil {
		limit, table = uint64(most), make(PerftTable, 1<<22)
	}
	for _, name := range []string{"standard", "stress", "double-checks", "chess960-mit"} {
		var checked, skipped int
		for _, record := range records(t, "perft/"+name+".epd") {
			p := mustParse(t, record[0])
			for _, field := range record[1:] {
				words := strings.Fields(field)
				if len(words) == 0 {
					continue
				}
				depth, _ := strconv.Atoi(words[0][1:])
				want, _ := strconv.ParseUint(words[1], 10, 64)
				if want > limit {
					skipped++
					continue
				}
				checked++
				if got := p.HashedPerft(depth, table); got != want {
					t.Errorf("%s, depth %d: %d, want %d", record[0], depth, got, want)
				}
			}
		}
		t.Logf("%s: %d counts checked, %d skipped", name, checked, skipped)
		if checked == 0 {
			t.Errorf("%s has no counts", name)
		}
	}
}

func TestExchangeSuite(t *testing.T) {
	for i, record := range records(t, "suites/see.epd") {
		move := record[1]
		want, err := strconv.Atoi(strings.TrimSpace(record[2]))
		if err != nil {
			t.Fatal(err)
		}
		switch i + 1 {
		case 71: // The suite retakes with the bishop, though the pawn would queen for nothing.
			want -= Queen.Value() - Pawn.Value()
		case 72: // The suite does not say which knight takes.
			move = strings.Replace(move, "Nx", "Ncx", 1)
		}
		checkExchange(t, record[0], move, want)
	}
}

func checkExchange(t *testing.T, fen, move string, want int) {
	t.Helper()
	p := mustParse(t, fen)
	m, err := p.ParseMove(move)
	if err != nil {
		t.Fatal(err)
	}
	if !p.ExchangeAtLeast(m, want) || p.ExchangeAtLeast(m, want+1) {
		t.Errorf("%s: %s is not worth %d", fen, move, want)
	}
}

func BenchmarkPerft(b *testing.B) {
	p := mustParse(b, kiwipete)
	var leaves uint64
	for b.Loop() {
		leaves += p.Perft(4)
	}
	b.ReportMetric(float64(leaves)/b.Elapsed().Seconds()/1e6, "Mleaves/s")
}
