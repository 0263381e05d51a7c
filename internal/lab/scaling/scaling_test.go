package scaling

import (
	"bytes"
	"encoding/csv"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/lab/estimate"
	"brethren/internal/testkit/testenv"
)

func TestSummaryOfAWorkedExample(t *testing.T) {
	row := func(fen string, workers int, seconds float64, nodes uint64, move string) Row {
		return Row{FEN: fen, Workers: workers, DeeperMove: "a", Capacity: float64(workers), Measurement: api.Measurement{
			Threads: workers, Seconds: seconds, Nodes: nodes, Move: move, Jobs: 10, Behind: 0.1 * float64(workers-1),
		}}
	}
	summaries := Summarise([]Row{
		row("x", 1, 8, 8e6, "a"), row("x", 4, 1, 3e6, "a"), row("x", 4, 4, 12e6, "b"),
		row("y", 1, 2, 2e6, "b"), row("y", 4, 2, 6e6, "a"), row("y", 4, 2, 6e6, "a"),
	})
	four := summaries[1] // x is four times as fast, and y as slow
	for name, pair := range map[string][2]float64{
		"speed-up": {four.SpeedUp.Mean, 2}, "speed": {four.Speed.Mean, 3}, "efficiency": {four.Efficiency, 0.75},
		"overhead": {four.Overhead, 0.5}, "jobs": {four.Jobs, 40.0 / 27}, "agreed": {float64(four.Agreed), 3},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-9 {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
	if warnings := Warnings(summaries); len(warnings) != 1 || !strings.Contains(warnings[0], "30% behind") {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestAnEmulatedBenchmarkEndToEnd(t *testing.T) {
	positions, err := Positions("2", api.Position{})
	if err != nil {
		t.Fatal(err)
	}
	b := &Benchmark{Trial: api.Trial{Depth: 6}, Positions: positions, Workers: []int{1, 3}, Repeat: 1, Deeper: 1, Warm: true}
	bed, err := Emulated(t.Context(), Hardware{Threads: 1, Hash: 1 << 20, Shard: 1 << 20}, b, Emulation{MaxNPS: 50_000, LinkDelay: time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	defer bed.Close()
	var raw, table bytes.Buffer
	rows, err := b.Run(t.Context(), bed, CSVRows(&raw))
	if err != nil || len(rows) != 8 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	for _, row := range rows {
		paced := float64(row.Nodes) / float64(row.Workers) / 50_000
		if !row.Emulated || row.Depth != 6 || row.DeeperMove == "" || row.Workers == 3 && row.WallSeconds < paced/2 {
			t.Errorf("%+v", row)
		}
	}
	records, err := csv.NewReader(&raw).ReadAll()
	if err != nil || len(records) != 9 || records[8][slices.Index(records[0], "fen")] != positions[1] {
		t.Errorf("%q: %v", records, err)
	}
	summaries, chart := Summarise(rows), filepath.Join(t.TempDir(), "chart.png")
	if err := WriteTable(&table, summaries); err != nil || !strings.Contains(table.String(), "Workers (emulated)") {
		t.Errorf("%s: %v", &table, err)
	}
	if err := Chart(chart, "", summaries); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(chart)
	if _, err := png.Decode(bytes.NewReader(data)); err != nil {
		t.Error(err)
	}
}

func TestTimeToSolutionComesFirst(t *testing.T) {
	// Every search finds the mate at once, and none finds the other move.
	const mate = "6k1/5ppp/8/8/8/8/5PPP/R5K1 w - -"
	path := filepath.Join(t.TempDir(), "suite.epd")
	if err := os.WriteFile(path, []byte(mate+" bm Ra8#;\n"+chess.StartFEN[:52]+" bm f3;\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	b := &Benchmark{
		Trial: api.Trial{Depth: 3}, Positions: []string{chess.StartFEN}, Workers: []int{1, 2}, Repeat: 1,
		Problems: testenv.Must(Problems(path, false)), SolveTime: 200 * time.Millisecond,
	}
	hardware := Hardware{Threads: 1, Hash: 1 << 20}
	bed := testenv.Must(Local(hardware, b))
	defer bed.Close()
	if err := bed.AddPeer(t.Context(), Peer{Path: testenv.Program(t, "stockfish")}, hardware, b); err != nil {
		t.Fatal(err)
	}
	rows, err := b.Run(t.Context(), bed, func(Row) error { return nil })
	if err != nil || len(rows) != b.Runs(bed) || len(rows) != 12 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	for i, row := range rows[4:] {
		if solved := i < 4; (row.SolvedSeconds > 0) != solved || row.SolveSpeedUp <= 0 || !solved && row.SolveSpeedUp != 1 {
			t.Errorf("%+v", row)
		}
	}
	var table bytes.Buffer
	summaries := Summarise(rows)
	if want := math.Sqrt(rows[5].SolveSpeedUp); math.Abs(summaries[1].SolveSpeedUp.Mean-want) > 1e-9 || summaries[1].Unsolved != 1 || len(Warnings(summaries)) > 0 {
		t.Errorf("%+v, want a speed-up of %v", summaries[1], want)
	}
	if err := WriteTable(&table, summaries); err != nil || !strings.HasPrefix(strings.Split(table.String(), "\n")[1], "Time to solution") {
		t.Errorf("%s: %v", &table, err)
	}
}

func TestBadPositionsAreNamedBeforeAnyRun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "positions.epd")
	if err := os.WriteFile(path, []byte("4k3/8/8/8/8/8/8/R3K3 w - -\n7k/5Q2/6K1/8/8/8/8/8 b - -\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for given, want := range map[string]string{path: "position 2: the game is over", "99": "built-in", path + "x": "positions.epdx"} {
		if _, err := Positions(given, api.Position{}); api.KindOf(err) != api.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", given, err)
		}
	}
}

func TestAnotherEnginesThreadsRunBeside(t *testing.T) {
	positions, err := Positions("2", api.Position{})
	if err != nil {
		t.Fatal(err)
	}
	b := &Benchmark{Trial: api.Trial{Depth: 5}, Positions: positions, Workers: []int{1, 2}, Repeat: 1}
	peer, hardware := Peer{Path: testenv.Program(t, "stockfish"), Depth: 4}, Hardware{Threads: 1, Hash: 1 << 20}
	bed := testenv.Must(Local(hardware, b))
	defer bed.Close()
	if err := bed.AddPeer(t.Context(), peer, hardware, b); err != nil {
		t.Fatal(err)
	}
	rows, err := b.Run(t.Context(), bed, func(Row) error { return nil })
	if err != nil || len(rows) != b.Runs(bed) || len(rows) != 8 || rows[1].Peer || rows[3].Threads != 2 || rows[3].Depth != 4 || rows[3].Nodes == 0 {
		t.Fatalf("%+v, %v", rows, err)
	}
	if two := Summarise(rows)[1]; !strings.HasPrefix(two.Peer, "Stockfish") || two.PeerSpeedUp.Mean == 0 || two.PeerSpeedUp == two.SpeedUp {
		t.Errorf("%+v", two)
	}
}

func TestAnIntervalThatReachesZeroIsDrawn(t *testing.T) {
	summaries := []Summary{{Workers: 1, SolveSpeedUp: estimate.Of([]float64{1})}, {Workers: 2, SolveSpeedUp: estimate.Estimate{Mean: 2, High: 1e9}}}
	if err := Chart(filepath.Join(t.TempDir(), "chart.svg"), "simulated", summaries); err != nil {
		t.Error(err)
	}
}
