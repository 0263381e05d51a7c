package uci

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"brethren/internal/testkit/testenv"
)

// python runs a script that finds brethren on its PATH, with none of the user's settings.
func python(t *testing.T, args ...string) string {
	command := exec.CommandContext(t.Context(), testenv.Python(t), args...)
	path := filepath.Dir(testenv.Binary(t, "brethren")) + string(os.PathListSeparator) + os.Getenv("PATH")
	command.Env = append(os.Environ(), "PATH="+path, "BRETHREN_CONFIG="+os.DevNull)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	return string(output)
}

func TestWholeGamesWithPondering(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs other processes")
	}
	for _, workers := range []string{"1", "2"} {
		output := python(t, "testdata/games.py", "brethren", testenv.Program(t, "toga2"), workers, "2", "600", "0", "3000")
		if !regexp.MustCompile(`^(game \d: \w+ in \d+ moves\n){2}0 faults\n$`).MatchString(output) {
			t.Errorf("%s workers:\n%s", workers, output)
		}
	}
}

func TestTheManualsPythonExample(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs other processes")
	}
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "gui.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```python")
	example, _, _ = strings.Cut(example, "```")
	r := newRemote(t)
	output := python(t, "-c", strings.ReplaceAll(example, "chess-box", r.address))
	if searches, _ := r.Searches(t.Context()); strings.Count(output, " 2. ") != 3 || len(searches) == 0 {
		t.Errorf("after %d searches on the cluster:\n%s", len(searches), output)
	}
}
