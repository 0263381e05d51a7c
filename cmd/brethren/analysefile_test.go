package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"brethren/internal/testkit/testenv"
)

// fileRig runs the real program in a folder of its own.
type fileRig struct {
	*testing.T
	dir string
}

func newFileRig(t *testing.T) fileRig { return fileRig{t, t.TempDir()} }

func (r fileRig) command(args ...string) *exec.Cmd {
	command := exec.Command(testenv.Binary(r.T, "brethren"), append(args, "--workers=2", "--threads=1", "--hash=1", "--shard=1")...)
	command.Dir = r.dir
	command.Env = []string{"HOME=" + r.dir, "XDG_CONFIG_HOME=" + r.dir, "AppData=" + r.dir}
	return command
}

// run checks the exit status, and returns both outputs.
func (r fileRig) run(status int, input string, args ...string) (stdout, stderr string) {
	r.Helper()
	var out, errs strings.Builder
	command := r.command(args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &out, &errs
	if err := command.Run(); command.ProcessState.ExitCode() != status {
		r.Fatalf("%v: %v, want status %d\n%s", args, err, status, &errs)
	}
	return out.String(), errs.String()
}

func (r fileRig) write(name, text string) {
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o644); err != nil {
		r.Fatal(err)
	}
}

func (r fileRig) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(r.dir, name)) // it may not be there yet
	return string(text)
}

func TestAKilledFileResumes(t *testing.T) {
	const games = 150
	r := newFileRig(t)
	r.write("in.pgn", strings.Repeat("1. e4 e5 *\n\n", games))
	args := []string{"analyse", "in.pgn", "-o", "out.pgn", "--time=5ms", "--resume"}
	first := r.command(args...)
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "three games", func() bool { return strings.Count(r.read("out.pgn.resume"), "\n") > 3 })
	_ = first.Process.Kill()
	first.Wait() //nolint:errcheck // it was killed
	if r.read("out.pgn.resume") == "" {
		t.Skip("the run ended before the kill")
	}
	kept := strings.SplitAfterN(r.read("out.pgn"), "*", 4)[:3]
	r.run(0, "", args...)
	if out := r.read("out.pgn"); !strings.HasPrefix(out, strings.Join(kept, "")) || strings.Count(out, "[%eval") != 2*games {
		t.Errorf("got:\n%s", out)
	}
}

func TestAFileIsNeverOverwrittenUnasked(t *testing.T) {
	r := newFileRig(t)
	r.write("in.pgn", "1. e4 *")
	r.write("out.pgn", "mine")
	if err := os.Link(filepath.Join(r.dir, "in.pgn"), filepath.Join(r.dir, "link.pgn")); err != nil {
		t.Fatal(err)
	}
	for flags, want := range map[string]string{
		"-o link.pgn --force": "would overwrite the input", "-o out.pgn": "out.pgn exists",
		"--resume": "needs the unfinished file", "-o no/such.pgn": "cannot write no/such.pgn",
	} {
		if _, stderr := r.run(exitUsage, "", strings.Fields("analyse in.pgn "+flags)...); !strings.Contains(stderr, want) {
			t.Errorf("%s: got %s", flags, stderr)
		}
	}
	if r.read("in.pgn") != "1. e4 *" || r.read("out.pgn") != "mine" {
		t.Error("a file was changed")
	}
	r.run(0, "", "analyse", "in.pgn", "-o", "out.pgn", "--force", "--depth=1")
	if !strings.Contains(r.read("out.pgn"), "[%eval") {
		t.Error("--force did not replace the output")
	}
}

func TestScalingReplacesNothingUnasked(t *testing.T) {
	const position = "4k3/8/8/8/8/8/8/R3K3 w - -"
	r := newFileRig(t)
	r.write("mine.svg", position)
	for flags, want := range map[string]string{
		"--chart mine.svg": "mine.svg exists", "-o mine.svg": "mine.svg exists", "-o new.svg --chart new.svg": "two outputs",
		"--positions mine.svg --chart mine.svg --force": "would overwrite the input",
		"--positions mine.svg -o mine.svg --force":      "would overwrite the input",
	} {
		if _, stderr := r.run(exitUsage, "", strings.Fields("bench scaling --depth=1 "+flags)...); !strings.Contains(stderr, want) || r.read("mine.svg") != position {
			t.Errorf("%s: got %s", flags, stderr)
		}
	}
}

const awkwardGames = "[White \"M\xfcller \"Max\"\"]\r\r1. e4 e5 2. Bc4 Nc6 3. Qh5 ; a } b\rNf6 (3... g6 4. Nf3 Nf6 5. 0-0) 4. Qxf7#\r\r" +
	"[Event \"b\"]\r\r1. d4 Z0 2. e4 *\r"

// oracleCheck prints the errors that python-chess met, and the moves with and without a score.
const oracleCheck = `
import io, sys, chess.pgn
text = io.StringIO(sys.stdin.buffer.read().decode())
games = list(iter(lambda: chess.pgn.read_game(text), None))
scored = [node.eval() is not None for game in games for node in game.mainline()]
print(sum(len(game.errors) for game in games), scored.count(True), scored.count(False))
`

func TestOtherProgramsReadTheOutput(t *testing.T) {
	out, _ := newFileRig(t).run(0, awkwardGames, "analyse", "-", "--depth=3", "--encoding=latin1")
	if !strings.Contains(out, `[White "Müller \"Max\""]`) {
		t.Errorf("got:\n%s", out)
	}
	pipe := func(t *testing.T, name string, args ...string) string {
		command := exec.Command(name, args...)
		command.Stdin = strings.NewReader(out)
		printed, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, printed)
		}
		return string(bytes.TrimSpace(printed))
	}
	t.Run("python-chess", func(t *testing.T) {
		if got := pipe(t, testenv.Python(t), "-c", oracleCheck); got != "0 10 0" {
			t.Errorf("got %s of:\n%s", got, out)
		}
	})
	t.Run("pgn-extract", func(t *testing.T) {
		if got := pipe(t, testenv.Program(t, "pgn-extract"), "-s", "--allownullmoves"); strings.Count(got, "[%eval") != 10 {
			t.Errorf("got:\n%s\nof:\n%s", got, out)
		}
	})
}

func TestBenchSuite(t *testing.T) {
	const position = "k7/8/2K5/8/8/8/8/7R w - -"
	r := newFileRig(t)
	r.write("suite.epd", fmt.Sprintf("%s bm #2; id \"one\";\n%[1]s bm Rh2;\n", position))
	out, _ := r.run(0, "", "bench", "suite", "suite.epd", "--depth=10")
	if !strings.Contains(out, "Mates: 1 of 1 found") || !strings.HasSuffix(out, "Solved: 1 of 2\n") {
		t.Errorf("got:\n%s", out)
	}
	if _, stderr := r.run(exitUsage, position+" bm Qh2", "bench", "suite", "-"); !strings.Contains(stderr, "line 1: bm: illegal move") {
		t.Errorf("got %s", stderr)
	}
	out, _ = r.run(0, "", "bench", "suite", "suite.epd", "--depth=14", "--json", "--engine", testenv.Program(t, "stockfish"))
	if !strings.Contains(out, `{"type":"summary","engine":"Stockfish`) || !strings.Contains(out, `"positions":2,"solved":1,`) {
		t.Errorf("got:\n%s", out)
	}
}
