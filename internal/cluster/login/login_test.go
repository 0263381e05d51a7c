package login

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestSaveKeepsTheRestOfTheFile(t *testing.T) {
	for name, before := range map[string]string{
		"only comments":    "# mine\n# threads: 4\n",
		"an earlier login": "# mine\nconnect: old\nsecret-file: /old\ntls-ca: /old.pem\nworker:\n  threads: 4\n",
		"from Notepad":     "\ufeff# mine\r\nSecret: old\r\nworker:\r\n  threads: 4",
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "brethren.yaml")
			if err := os.WriteFile(path, []byte(before), 0o644); err != nil {
				t.Fatal(err)
			}
			text, keys := save(t, path, Login{Connect: "[::1]:7940", Secret: "0123"})
			if keys["connect"] != "[::1]:7940" || keys["secret"] != "0123" && keys["Secret"] != "0123" {
				t.Errorf("the login is missing:\n%s", text)
			}
			if strings.Contains(text, "old") || !strings.Contains(text, "# mine") || !strings.Contains(text, "threads: 4") {
				t.Errorf("want the user's lines, and nothing of the old login:\n%s", text)
			}
			if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("the file's mode is %v", info.Mode())
			}
			text, _ = save(t, path, Login{})
			if strings.Contains(text, "0123") || !strings.Contains(text, "# mine") {
				t.Errorf("after forgetting the login:\n%s", text)
			}
		})
	}
}

func TestSaveMakesTheFolder(t *testing.T) {
	if text, _ := save(t, filepath.Join(t.TempDir(), "new", "brethren.yaml"), Login{Connect: "desk"}); text != "connect: desk\n" {
		t.Errorf("got %q", text)
	}
}

func save(t *testing.T, path string, login Login) (text string, keys map[string]any) {
	t.Helper()
	if err := login.Save(path); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = yaml.Unmarshal(data, &keys)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(data), keys
}
