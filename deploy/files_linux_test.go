package deploy

import (
	"debug/elf"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"brethren/internal/testkit/rig"
	"brethren/internal/testkit/testenv"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// output runs a command, and returns what it printed.
func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	command.Stderr = &stderr
	text, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", command, err, text, &stderr)
	}
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o644))
}

// checkFlags fails unless brethren knows the command and its flags.
func checkFlags(t *testing.T, args []string) {
	t.Helper()
	if help := output(t, exec.Command(testenv.Binary(t, "brethren"), append(args, "--help")...)); !strings.Contains(help, "brethren "+args[0]) {
		t.Errorf("%q is no command", args)
	}
}

func TestComposeFile(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs other programs")
	}
	compose := func(secret string) *exec.Cmd {
		command := exec.Command(testenv.Program(t, "docker-compose"), "-f", "compose.yaml", "config", "--format", "json")
		command.Env = []string{"HOME=" + t.TempDir(), "BRETHREN_SECRET=" + secret}
		return command
	}
	if text, err := compose("").CombinedOutput(); err == nil || !strings.Contains(string(text), "BRETHREN_SECRET") {
		t.Errorf("with no secret, got %v: %s", err, text)
	}
	var config struct {
		Services map[string]struct {
			Command []string
			Ports   []any
			Build   struct{ Context, Dockerfile string }
		}
	}
	check(t, json.Unmarshal([]byte(output(t, compose("s"))), &config))
	for _, name := range []string{"coordinator", "worker"} {
		service := config.Services[name]
		checkFlags(t, service.Command)
		_, err := os.Stat(filepath.Join(service.Build.Context, service.Build.Dockerfile))
		check(t, err)
	}
	if worker := config.Services["worker"]; len(worker.Ports) > 0 || !slices.Contains(worker.Command, "coordinator") {
		t.Errorf("workers must join the coordinator, and publish no port, so that they scale: %+v", worker)
	}
}

func TestChartRefusesBadValues(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs other programs")
	}
	for values, want := range map[string]string{
		"workers.replicas=8": "workers", "worker.replica=8": "replica", "secret=12345678": "secret", "logLevel=loud": "logLevel",
	} {
		text, err := exec.Command(testenv.Program(t, "helm"), "template", "helm/brethren", "--set", values).CombinedOutput()
		if err == nil || !strings.Contains(string(text), want) {
			t.Errorf("%s gave %v: %.300s", values, err, text)
		}
	}
}

func TestSystemdUnits(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs other programs")
	}
	for _, name := range []string{"brethren-coordinator.service", "brethren-worker.service"} {
		text, err := os.ReadFile(filepath.Join("systemd", name))
		check(t, err)
		_, start, _ := strings.Cut(string(text), "ExecStart=/usr/local/bin/brethren ")
		start, _, _ = strings.Cut(start, "\n")
		checkFlags(t, strings.Fields(start))

		unit := filepath.Join(t.TempDir(), name)
		write(t, unit, strings.ReplaceAll(string(text), "/usr/local/bin/brethren", testenv.Binary(t, "brethren")))
		said, err := exec.Command(testenv.Program(t, "systemd-analyze"), "verify", unit).CombinedOutput()
		if strings.Contains(string(said), name) {
			t.Errorf("systemd-analyze: %v: %s", err, said)
		}
	}
}

// systemd cannot run here, so this holds real exit statuses against the units' rules.
func TestSystemdWouldRestartAfterEveryFailure(t *testing.T) {
	lan := newLAN(t)
	lan.Binary = testenv.Binary(t, "brethren")
	start := func(args ...string) *rig.Process {
		p, err := lan.Start(nil, args[0], lan.Command(args...))
		check(t, err)
		return p
	}
	crashed := start("coordinator")
	until(t, "the coordinator", func() bool { return crashed.Stdout.Has("brethren login") })
	crashed.Signal(syscall.SIGQUIT) // the Go runtime then exits as it does on a panic
	statuses := []int{crashed.Wait()}
	for _, args := range [][]string{
		{"coordinator", "--lan", "--advertise", "not-yet.invalid"},
		{"worker", "--join", "localhost", "--hash", "4", "--shard", "4", "--engine", "/bin/false"},
	} {
		status := start(args...).Wait()
		if status != 1 {
			t.Errorf("%q exited with %d, want 1: it is not a usage error", args, status)
		}
		statuses = append(statuses, status)
	}
	for _, role := range []string{"coordinator", "worker"} {
		unit := string(testenv.Must(os.ReadFile("systemd/brethren-" + role + ".service")))
		for _, status := range statuses {
			prevented := regexp.MustCompile(fmt.Sprintf(`(?m)^RestartPreventExitStatus=.*\b%d\b`, status))
			if prevented.MatchString(unit) || !strings.Contains(unit, "\nRestart=always\n") || !strings.Contains(unit, "\nStartLimitIntervalSec=0\n") {
				t.Errorf("the %s would not be restarted after status %d", role, status)
			}
		}
	}
}

func TestReleaseArchiveRuns(t *testing.T) {
	if os.Getenv("BRETHREN_TEST_DIST") == "" {
		t.Skip("it compiles everything afresh: set BRETHREN_TEST_DIST=1")
	}
	dir, name := t.TempDir(), "brethren-v9-linux-"+runtime.GOARCH
	in := func(dir string, command *exec.Cmd) string { command.Dir = dir; return output(t, command) }
	in(testenv.Root(), exec.Command("go", "run", "./deploy/dist", "-o", dir, "-version", "v9", "-targets", "linux/"+runtime.GOARCH))
	in(dir, exec.Command("sha256sum", "-c", "SHA256SUMS"))
	in(dir, exec.Command("tar", "xzf", name+".tar.gz"))
	in(filepath.Join(dir, name), exec.Command("ls", "CHANGELOG.md", "deploy/nginx/brethren.conf"))
	program, err := elf.Open(filepath.Join(dir, name, "brethren"))
	check(t, err)
	defer program.Close()
	if program.Section(".interp") != nil {
		t.Error("the program is not static")
	}
	for args, want := range map[string]string{"version": "brethren v9 ", "analyse --workers 2 --depth 8 --json": `"type":"result"`} {
		command := exec.Command("./brethren", strings.Fields(args)...)
		command.Env = []string{"HOME=" + dir}
		if got := in(filepath.Join(dir, name), command); !strings.Contains(got, want) {
			t.Errorf("%s printed %s", args, got)
		}
	}
}
