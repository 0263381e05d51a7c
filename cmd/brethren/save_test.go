package main

import (
	"bufio"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"brethren/internal/analysis/savefile"
	"brethren/internal/testkit/testenv"
)

func TestASavedResultStandsOnlyForWhatItWasSearchedWith(t *testing.T) {
	t.Chdir(t.TempDir())
	const rook = "8/8/8/4k3/8/8/8/R3K3 w - - "
	typeIn(t, "", "analyse", rook+"98 90", "--depth", "12", "--save", "k")
	for _, file := range []string{"k", filepath.Join(testenv.Root(), "internal/analysis/savefile/testdata/clock-98-v1.save")} {
		if same := typeIn(t, "", "analyse", "--json", "--load", file, "--depth", "4").result(t); same.Depth != 12 || same.Nodes != 0 {
			t.Errorf("%s with its own position: %+v", file, same)
		}
		run := typeIn(t, "", "analyse", rook+"0 1", "--json", "--load", file, "--depth", "4")
		if won := run.result(t); won.Depth != 4 || won.Lines[0].Score.Value < 1000 || !strings.Contains(run.stderr, "fifty-move clock") {
			t.Errorf("%s with the clock at 0: %+v", file, run)
		}
	}
	typeIn(t, "", "analyse", "--depth", "8", "--save", "start")
	for says, flags := range map[string][]string{
		"repetitions": {"--moves", "Nf3 Nf6 Ng1 Ng8"}, "contempt": {"--contempt", "50"}, "fewer lines": {"--multipv", "2"},
	} {
		run := typeIn(t, "", append([]string{"analyse", "--json", "--load", "start", "--depth", "2"}, flags...)...)
		if run.result(t).Depth != 2 || !strings.Contains(run.stderr, says) {
			t.Errorf("%v: %+v", flags, run)
		}
	}
	if uci := typeIn(t, "load k\nposition fen "+rook+"0 1\ngo depth 4\n"); strings.Contains(uci.stdout, "info depth 12") || !strings.Contains(uci.stdout, "fifty-move clock") {
		t.Errorf("UCI: %s", uci.stdout)
	}
}

func TestNoOutputReplacesBetterWork(t *testing.T) {
	t.Chdir(t.TempDir())
	typeIn(t, "", "analyse", "--depth", "6", "--multipv", "5", "--save", "c")
	five := testenv.Must(os.ReadFile("c"))
	for line, want := range map[string]string{
		"--depth 6 --searchmoves g4 --save c":    "left c alone",
		"--depth 7 --save c":                     "it has more lines",
		"--depth 1 --trace c":                    "--force",
		"--depth 1 --trace c --load c --force":   "would overwrite the input",
		"--depth 1 --trace c --save ./c --force": "two outputs",
	} {
		run := typeIn(t, "", strings.Fields("analyse "+line)...)
		if !strings.Contains(run.stderr, want) || string(testenv.Must(os.ReadFile("c"))) != string(five) {
			t.Errorf("%s: %+v", line, run)
		}
	}
	if files, _ := filepath.Glob("c.*"); len(files) != 2 {
		t.Errorf("the other two saves are in %v", files)
	}
}

func TestAClosedTerminalOrPipeStillSaves(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such signals")
	}
	// If the tests run under nohup, the command would ignore the hangup too. A handler is not inherited.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	for _, how := range []string{"hangup", "pipe"} {
		rig := newFileRig(t)
		command := rig.command("analyse", "--infinite", "--json", "--save", "a")
		out := testenv.Must(command.StdoutPipe())
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		testenv.Must(bufio.NewReader(out).ReadString('\n'))
		if how == "hangup" {
			_ = command.Process.Signal(syscall.SIGHUP) // a process that is still running gets it
		} else {
			out.Close()
		}
		err := command.Wait()
		if _, openErr := savefile.Open(filepath.Join(rig.dir, "a")); err != nil || openErr != nil {
			t.Errorf("%s: the exit gave %v, and the file %v", how, err, openErr)
		}
	}
}

func TestKeptResultsAddUpAcrossCommands(t *testing.T) {
	t.Chdir(t.TempDir())
	typeIn(t, "", "analyse", "--state", "s", "--moves", "e4", "--depth", "9", "--multipv", "2")
	if list := typeIn(t, "", "results", "--state", "s", "--moves", "e4"); strings.Count(list.stdout, "\n") != 2 || !strings.Contains(list.stdout, "1... ") {
		t.Errorf("the list: %+v", list)
	}
	id := strings.Fields(typeIn(t, "", "results", "--state", "s").lastLine())[0]
	pgn := typeIn(t, "", "results", "export", id, "--state", "s").stdout
	if strings.Count(pgn, ",9]") != 2 || !strings.Contains(pgn, "( 1... ") {
		t.Errorf("the PGN: %s", pgn)
	}
	if again := typeIn(t, pgn, "analyse", "-", "--depth", "1"); again.status != 0 {
		t.Errorf("reading the PGN back: %+v", again)
	}

	uci := typeIn(t, "setoption name MultiPV value 2\nposition startpos moves e2e4\ngo depth 1\n", "uci", "--state", "s")
	if strings.Contains(uci.stdout, "depth 9") {
		t.Errorf("a move to depth 1: %s", uci.stdout)
	}
	if run := typeIn(t, "", "results", "delete", id, "--state", "s"); run.status != 0 || typeIn(t, "", "results", "show", id, "--state", "s").status != 2 {
		t.Errorf("deleting: %+v", run)
	}
}

func TestASavedChoiceOfMovesStaysWithItsBoard(t *testing.T) {
	t.Chdir(t.TempDir())
	typeIn(t, "", "analyse", "--depth", "4", "--searchmoves", "g4", "--save", "g")
	for moves, narrowed := range map[string]bool{"": true, "Nf3 Nf6 Ng1 Ng8": true, "e4 e5": false} {
		result := typeIn(t, "", "analyse", "--json", "--load", "g", "--depth", "5", "--moves", moves).result(t)
		if (result.Lines[0].Move == "g2g4") != narrowed {
			t.Errorf("after %q: %+v", moves, result.Lines)
		}
	}
}
