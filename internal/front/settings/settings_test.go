package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// resolve returns the values that a worker command ends up with.
func resolve(t *testing.T, file string, args ...string) (string, error) {
	path := filepath.Join(t.TempDir(), "brethren.yaml")
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	root, worker := &cobra.Command{Use: "brethren"}, &cobra.Command{Use: "worker"}
	root.AddCommand(worker)
	root.PersistentFlags().String(ConfigFlag, path, "")
	flags, hash := worker.Flags(), 16*MB
	nps, delay, join := flags.Int("max-nps", 1, ""), flags.Duration("delay", 0, ""), flags.StringSlice("join", nil, "")
	flags.Var(&hash, "hash", "")
	flags.String("output", "", "")
	FlagOnly(flags, "output")
	Confidential(flags, new(string), "secret")
	if err := worker.ParseFlags(args); err != nil {
		t.Fatal(err)
	}
	err := Apply(worker)
	return fmt.Sprint(*nps, *delay, *join, hash), err
}

func TestTheNearestSourceWins(t *testing.T) {
	for _, c := range []struct{ file, env, flag, want string }{
		{"", "", "", "1 0s [] 16MB"},
		{"max-nps: 2e3\ndelay: 1ms\njoin: [a, b]\nhash: 256", "", "", "2000 1ms [a b] 256MB"},
		{"\ufeffmax-nps: 2\r\nworker:\r\n  max-nps: 3\r\n  hash: 1.5 GiB\r\n", "", "", "3 0s [] 1536MB"},
		{"max-nps: 2 # caf\xe9", "", "", "2 0s [] 16MB"},
		{"worker:\n  max-nps: 3", "4", "", "4 0s [] 16MB"},
		{"max-nps: 2\nworker:\n", "4", "--max-nps=5", "5 0s [] 16MB"},
	} {
		t.Setenv("BRETHREN_MAX_NPS", c.env)
		if got, err := resolve(t, c.file, strings.Fields(c.flag)...); got != c.want || err != nil {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for file, want := range map[string]string{
		"delay: 5":           "missing unit",
		"delay: abc":         "delay in ",
		"max-nps: [1, 2]":    "not a list",
		"hash: -1":           "8GB",
		"max-nsp: 1":         `unknown setting "max-nsp"`,
		"worker:\n  hahs: 1": `unknown setting "worker.hahs"`,
		"output: a.pgn":      "unknown setting",
		"secret: 01234567":   "in quotes",
		"join: caf\xe9":      `the value of "join" is not UTF-8`,
		"hash: [":            "line 1",
	} {
		if _, err := resolve(t, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", file, err)
		}
	}
	t.Setenv("BRETHREN_DELAY", "soon")
	if _, err := resolve(t, ""); err == nil || !strings.Contains(err.Error(), "BRETHREN_DELAY") {
		t.Errorf("a bad variable: %v", err)
	}
}
