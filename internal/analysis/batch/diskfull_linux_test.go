package batch_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"brethren/internal/analysis/batch"
	"brethren/internal/api"
)

// A limit on the size of files makes real writes fail part-way, as a full disk does.
func TestADetachedFileWaitsForRoomOnTheDisk(t *testing.T) {
	// The limit holds for a whole process, so it would also cut off the log that go test keeps of this one.
	const inChild = "IN_FULL_DISK_TEST"
	if os.Getenv(inChild) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), inChild+"=1")
		output, err := child.CombinedOutput()
		if err != nil || !strings.Contains(string(output), "--- PASS") {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	on := startCluster(t)
	var unlimited syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &unlimited); err != nil {
		t.Fatal(err)
	}
	setLimit := func(bytes uint64) {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: bytes, Max: unlimited.Max}); err != nil {
			t.Fatal(err)
		}
	}
	defer setLimit(unlimited.Cur)
	// The journal's header fails, then its first checkpoint, then the output.
	limits := []uint64{10, 150, 3000, unlimited.Cur}
	setLimit(limits[0])
	dir, request := t.TempDir(), analysisOf("").Search
	request.File = &api.File{Name: "games.pgn", Content: []byte(manyGames())}
	var last api.Progress
	err := batch.RunDetached(t.Context(), on, request, dir, func(progress api.Progress) {
		if strings.Contains(progress.Warning, "cannot write") && len(limits) > 1 {
			limits = limits[1:]
			setLimit(limits[0])
		}
		last = progress
	})
	if total := games * positionsEach; err != nil || len(limits) != 1 || last != (api.Progress{Done: total, Total: total}) {
		t.Fatalf("got %+v and %v, with the limits %v left", last, err, limits)
	}
	wantFinished(t, filepath.Join(dir, "output"))
}
