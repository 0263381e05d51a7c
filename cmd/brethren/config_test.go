package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"brethren/internal/front/settings"
)

// The example must work as it is and with every key in force, and name every
// setting of the commands that it has a section for.
func TestTheExampleConfigHasTheRealKeys(t *testing.T) {
	const example = "../../configs/brethren.yaml"
	data, err := os.ReadFile(example)
	if err != nil {
		t.Fatal(err)
	}
	text := regexp.MustCompile(`(?m)^( *)#(\w)`).ReplaceAllString(string(data), "$1$2")
	inForce := filepath.Join(t.TempDir(), "brethren.yaml")
	if err := os.WriteFile(inForce, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	apply := func(name, path string) *cobra.Command {
		command, _, err := newRoot().Find([]string{name})
		if err == nil {
			err = command.ParseFlags([]string{"--config", path})
		}
		if err == nil {
			err = settings.Apply(command)
		}
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		return command
	}
	for _, name := range []string{"uci", "analyse", "coordinator", "worker"} {
		apply(name, example)
		for _, key := range settings.Keys(apply(name, inForce)) {
			if !strings.Contains(key, ".") && !strings.Contains(string(data), "#"+key+":") {
				t.Errorf("the example lacks %s's setting %s", name, key)
			}
		}
	}
}
