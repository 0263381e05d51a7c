package uci

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"brethren/internal/testkit/testenv"
)

func TestTheDebugLogExplainsEachMove(t *testing.T) {
	r, path := newRemote(t), filepath.Join(t.TempDir(), "my game.log")
	g := newGUI(t, r.address)
	g.send("setoption name Debug Log File value " + filepath.Join(path, "no folder") + ";setoption name Debug Log File value " + path + ";isready")
	g.expect(g.until("readyok"), "error: Debug Log File")
	g.send("go depth 3")
	g.move()
	r.gone.Store(true)
	g.send("go depth 2")
	g.move()
	g.send("setoption name Debug Log File value <empty>;isready")
	g.until("readyok")
	log := string(testenv.Must(os.ReadFile(path)))
	want := `(?s)\d\d:\d\d:\d\d\.\d{3}\S+ \d+ >> go depth 3\n.*<< info depth 3 .*-- search \w+ on 127.0.0.1:\d+ took .*depth 3, .*local-1 \d+ nodes.*<< bestmove` +
		`.*>> go depth 2\n.*-- search \w+ on 127.0.0.1:\d+ took \S+ given up: .*on the private cluster .*<< bestmove`
	if !regexp.MustCompile(want).MatchString(log) {
		t.Error(log)
	}
}
