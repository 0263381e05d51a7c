package uci

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"brethren/internal/lab/bench"
	"brethren/internal/testkit/testenv"
)

// process is the real program, behind pipes as a GUI has it.
type process struct {
	b       *testing.B
	command *exec.Cmd
	in      io.Writer
	out     *bufio.Scanner
}

func startProcess(b *testing.B, binary string) *process {
	command := exec.Command(binary)
	command.Env = append(os.Environ(), "BRETHREN_CONFIG="+os.DevNull)
	in, _ := command.StdinPipe() // Start would meet the same error
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	return &process{b, command, in, bufio.NewScanner(out)}
}

func (p *process) ask(commands, answer string) {
	fmt.Fprintln(p.in, commands)
	for p.out.Scan() {
		if strings.HasPrefix(p.out.Text(), answer) {
			return
		}
	}
	p.b.Fatalf("no %s after %q", answer, commands)
}

func (p *process) quit() {
	fmt.Fprintln(p.in, "quit")
	if err := p.command.Wait(); err != nil {
		p.b.Error(err)
	}
}

func reportLatency(b *testing.B, samples []time.Duration) {
	slices.Sort(samples)
	b.ReportMetric(0, "ns/op")
	for name, percent := range map[string]int{"median-ms": 50, "p95-ms": 95, "worst-ms": 100} {
		b.ReportMetric(samples[(len(samples)-1)*percent/100].Seconds()*1000, name)
	}
}

// BenchmarkLatency times uciok from the start of the process, and bestmove from
// a stop that comes in the middle of a search.
func BenchmarkLatency(b *testing.B) {
	binary := testenv.Binary(b, "brethren")
	b.Run("uciok", func(b *testing.B) {
		var samples []time.Duration
		for b.Loop() {
			began := time.Now()
			engine := startProcess(b, binary)
			engine.ask("uci", "uciok")
			samples = append(samples, time.Since(began))
			engine.quit()
		}
		reportLatency(b, samples)
	})
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("stop/workers=", workers), func(b *testing.B) {
			engine := startProcess(b, binary)
			defer engine.quit()
			engine.ask(fmt.Sprintf("setoption name Workers value %d\nisready", workers), "readyok")
			var samples []time.Duration
			for fens := bench.Middlegames(); b.Loop(); {
				engine.ask("position fen "+fens[len(samples)%len(fens)]+"\ngo infinite", "info depth")
				time.Sleep(200 * time.Millisecond) // long enough for the search to be split
				began := time.Now()
				engine.ask("stop", "bestmove")
				samples = append(samples, time.Since(began))
			}
			reportLatency(b, samples)
		})
	}
}
