package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// ScriptedEngine returns the path of a UCI engine named "Scripted 1", which runs a shell script at each go
// command and ignores stop. The test is skipped where there is no shell.
func ScriptedEngine(t testing.TB, onGo string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "scripted")
	script := "#!" + Program(t, "sh") + `
while read -r word rest; do case $word in
uci) echo "id name Scripted 1"; echo uciok;;
isready) echo readyok;;
quit) exit;;
go) ` + onGo + `;;
esac; done
`
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil { //nolint:gosec // it must be executable
		t.Fatal(err)
	}
	return path
}
