package testenv

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TeacherFile has Stockfish export its network into a temporary file. It skips the test unless that is Stockfish 15.1.
func TeacherFile(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "teacher.nnue")
	command := exec.CommandContext(t.Context(), Program(t, "stockfish"))
	command.Stdin = strings.NewReader("export_net " + path + "\n")
	if !bytes.Contains(Must(command.Output()), []byte("Stockfish 15.1")) {
		t.Skip("this Stockfish is not 15.1")
	}
	return path
}
