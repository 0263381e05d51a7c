package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"brethren/internal/testkit/testenv"
)

// onTerminal runs the program with both outputs on a pseudo-terminal, and returns what it shows.
func (r fileRig) onTerminal(args ...string) string {
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		r.Skip(err)
	}
	defer master.Close()
	testenv.Must(0, unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	number := testenv.Must(unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN))
	terminal := testenv.Must(os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0))
	command := r.command(args...)
	command.Stdout, command.Stderr = terminal, terminal
	testenv.Must(0, command.Start())
	terminal.Close()
	shown, _ := io.ReadAll(master) // it ends with an error when the program exits
	_ = command.Wait()
	return string(shown)
}

func TestAFilesEscapesNeverReachATerminal(t *testing.T) {
	const escapes = "\x1b]0;title\a\u009b2J"
	r := newFileRig(t)
	r.write(escapes+".pgn", `[White "`+escapes+"\xe9\"]\n1. e4 {"+escapes+"} *\n\n[Event \""+escapes+"\"]\n1. e5 *")
	r.write("suite.epd", `k7/8/1K6/8/8/8/8/7R w - - bm Rh8; id "`+escapes+`";`)
	r.write("bad.epd", `k7/8/1K6/8/8/8/8/7R w - - `+escapes+` "`)
	for args, want := range map[string]string{
		"analyse " + escapes + ".pgn":                "--encoding",
		"analyse " + escapes + ".pgn --json":         `"type":"error"`,
		"analyse " + escapes + ".pgn -o /dev/stdout": "[%eval",
		"analyse suite.epd":                          "pv Rh8#",
		"analyse suite.epd -o " + escapes + ".pgn":   "exists",
		"bench suite suite.epd":                      "Solved: 1 of 1",
		"bench suite suite.epd --json":               `"solved":true`,
		"bench suite bad.epd":                        "a quote is not closed",
	} {
		shown := r.onTerminal(strings.Fields(args + " --depth=1")...)
		if !strings.Contains(shown, want) || !strings.Contains(shown, "title") || strings.Contains(shown, "\x1b]") || strings.ContainsAny(shown, "\a\u009b") {
			t.Errorf("%q shows %q", args, shown)
		}
	}
	if piped, _ := r.run(0, "", "analyse", escapes+".pgn", "--depth=1"); strings.Count(piped, escapes) != 3 || !strings.Contains(piped, "\xe9") {
		t.Errorf("a pipe got %q", piped)
	}
}
