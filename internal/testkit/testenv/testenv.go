// Package testenv finds what tests need from outside the project: public test
// data, peer programs and the project's own binaries. Only tests import it.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// Data returns a path below BRETHREN_TESTDATA, and skips the test without it.
func Data(t testing.TB, path string) string {
	t.Helper()
	root := os.Getenv("BRETHREN_TESTDATA")
	if root == "" {
		t.Skip("BRETHREN_TESTDATA is not set")
	}
	return filepath.Join(root, filepath.FromSlash(path))
}

// Program finds a program on PATH or where Debian keeps games and daemons, and
// skips the test without it.
func Program(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{name, "/usr/games/" + name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	t.Skipf("%s is not installed", name)
	return ""
}

// Python returns an interpreter that has python-chess (BRETHREN_PYTHON, else
// python3), and skips the test without one.
func Python(t testing.TB) string {
	t.Helper()
	python := os.Getenv("BRETHREN_PYTHON")
	if python == "" {
		python = "python3"
	}
	if err := exec.Command(python, "-c", "import chess").Run(); err != nil {
		t.Skipf("%s has no python-chess: %v", python, err)
	}
	return python
}

// Root is the project's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Binary builds one of the commands in cmd/ and returns its path. Every test
// package gets the same file, which the go tool links again only when stale.
func Binary(t testing.TB, name string) string {
	t.Helper()
	path, err := build(name)
	if err == nil { // keeps the program out of the user's own state folder; t.Setenv would forbid t.Parallel
		err = os.Setenv("XDG_STATE_HOME", t.TempDir())
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Must returns the value, and panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Eventually waits until the condition holds. Its time limit is so long that only a bug can exceed it.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	deadline := time.Now().Add(90 * time.Second)
	tick := time.NewTicker(5 * time.Millisecond)
	defer tick.Stop()
	for !condition() {
		if (<-tick.C).After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
