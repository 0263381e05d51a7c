package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"brethren/internal/api"
	"brethren/internal/cluster/private"
	"brethren/internal/front/httpapi"
)

// typed is what a command line did.
type typed struct {
	status         int
	stdout, stderr string
}

// lineHook is an output that tells of each write.
type lineHook struct {
	bytes.Buffer
	wrote func(text string)
}

func (h *lineHook) Write(data []byte) (int, error) {
	if h.wrote != nil {
		h.wrote(string(data))
	}
	return h.Buffer.Write(data)
}

// typeIn runs a command line in this process, with small tables and none of the
// user's settings.
func typeIn(t *testing.T, input string, args ...string) typed {
	return typeInUntil(t.Context(), t, input, nil, args...)
}

func typeInUntil(ctx context.Context, t *testing.T, input string, wrote func(string), args ...string) typed {
	t.Helper()
	config := filepath.Join(t.TempDir(), "brethren.yaml")
	if err := os.WriteFile(config, []byte("hash: 2\nthreads: 1\nstate: ''\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("BRETHREN_CONFIG", config)
	stdout, stderr := &lineHook{wrote: wrote}, new(bytes.Buffer)
	root := newRoot()
	root.SetIn(strings.NewReader(input))
	root.SetOut(stdout)
	root.SetErr(stderr)
	return typed{run(ctx, root, args), stdout.String(), stderr.String()}
}

func (r typed) lastLine() string {
	lines := strings.Split(strings.TrimSpace(r.stdout), "\n")
	return lines[len(lines)-1]
}

func (r typed) reports(t *testing.T) (reports []api.Report) {
	t.Helper()
	if r.status != 0 {
		t.Fatalf("exit status %d: %s", r.status, r.stderr)
	}
	for line := range strings.Lines(r.stdout) {
		var report api.Report
		if err := json.Unmarshal([]byte(line), &report); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		reports = append(reports, report)
	}
	return reports
}

func (r typed) result(t *testing.T) api.Report {
	t.Helper()
	reports := r.reports(t)
	if len(reports) == 0 || reports[len(reports)-1].Type != api.Result {
		t.Fatalf("no result in %s", r.stdout)
	}
	return reports[len(reports)-1]
}

// serveCluster returns the URL of a coordinator with two workers.
func serveCluster(t *testing.T) string {
	cluster, err := private.Start(private.Config{Workers: 2, Threads: 1, Hash: 2 << 20})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(httpapi.NewHandler(cluster, httpapi.ServerConfig{}))
	t.Cleanup(func() { cluster.Close(); server.Close() })
	return server.URL
}

func TestAnalysePrintsEveryFieldForEachDepth(t *testing.T) {
	run := typeIn(t, "", "analyse", "--json", "--depth", "6", "--workers", "2", "--moves", "1. e4 e5 2.Nf3 *", "--exclude", "d6,Nc6")
	reports := run.reports(t)
	for i, report := range reports[:len(reports)-1] {
		if report.Type != api.Iteration || i > 0 && report.Depth <= reports[i-1].Depth {
			t.Errorf("object %d is a %s of depth %d", i, report.Type, report.Depth)
		}
	}
	if result := run.result(t); result.Depth != 6 || *result.BestMove == "b8c6" || result.EBF <= 0 || result.MeanBranching <= 1 {
		t.Errorf("result: %s", run.lastLine())
	}
	for line := range strings.Lines(run.stdout) {
		for _, field := range strings.Fields("type fen bestmove depth seldepth time_ms nodes nps ebf ebf2 mean_branching lines move score pv san workers hash stores") {
			if !strings.Contains(line, fmt.Sprintf("%q:", field)) {
				t.Errorf("no %s in %s", field, line)
			}
		}
	}
}

func TestTheTableIsFromWhitesSide(t *testing.T) {
	run := typeIn(t, "", append([]string{"analyze", "--depth", "3"}, strings.Fields("r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 30")...)...)
	if !strings.Contains(run.stdout, "Best move: 30... Ra1# (#-1)") || strings.Contains(run.stdout, "\x1b") {
		t.Errorf("%+v", run)
	}
}

func TestExitStatuses(t *testing.T) {
	for line, want := range map[string]struct {
		status int
		says   string
	}{
		"version":                         {0, ""},
		"completion bash":                 {0, ""},
		"analise":                         {2, "analyse"},
		"analyse --time 5":                {2, "missing unit"},
		"analyse --hash lots":             {2, "8GB"},
		"analyse --hash 900TB":            {2, "this machine has"},
		"analyse --workers 0":             {2, "workers"},
		"analyse --depth -1":              {2, "negative"},
		"analyse --moves e5":              {2, "e5"},
		"analyse games/none.pgn":          {2, "no such file"},
		"analyse .":                       {2, "is a folder"},
		"analyse --infinite --depth 1":    {0, ""},
		"analyse --variant go":            {2, "unknown variant"},
		"analyse --eval-file none.nnue":   {2, "none.nnue"},
		"analyse --detach":                {2, "--connect"},
		"analyse --last":                  {2, "--last"},
		"analyse --save none/a.save":      {2, "cannot save"},
		"analyse --secret hush":           {2, "BRETHREN_SECRET"},
		"analyse --config none.yaml":      {2, "none.yaml"},
		"perft":                           {2, "depth"},
		"status --connect ftp://anywhere": {2, "address"},
	} {
		if run := typeIn(t, "", strings.Fields(line)...); run.status != want.status || !strings.Contains(run.stderr, want.says) {
			t.Errorf("%s: status %d, %q", line, run.status, run.stderr)
		}
	}
}

func TestCtrlCSavesAndLoadResumesOnAnotherCluster(t *testing.T) {
	file := filepath.Join(t.TempDir(), "start.save")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	saved := typeInUntil(ctx, t, "", func(line string) {
		var report api.Report
		if json.Unmarshal([]byte(line), &report) == nil && report.Depth >= 9 {
			interrupt()
		}
	}, "analyse", "--infinite", "--json", "--moves", "d4", "--save", file).result(t)

	loaded := typeIn(t, "", "analyse", "--json", "--load", file, "--connect", serveCluster(t), "--depth", fmt.Sprint(saved.Depth+1)).reports(t)
	if first := loaded[0]; first.Depth != saved.Depth || first.FEN != saved.FEN || *first.BestMove != *saved.BestMove || first.Nodes != 0 {
		t.Errorf("saved %+v, but loading began with %+v", saved, first)
	}
	if last := loaded[len(loaded)-1]; last.Depth != saved.Depth+1 {
		t.Errorf("it ended at depth %d", last.Depth)
	}

	shallow := typeIn(t, "", "analyse", "--moves", "d4", "--depth", "2", "--save", file)
	if !strings.Contains(shallow.stderr, "it is deeper") {
		t.Errorf("a shallow save said %q", shallow.stderr)
	}
	uci := typeIn(t, "load "+file+"\nucinewgame\ngo depth 1\nsave "+file+".uci\n")
	if !strings.Contains(uci.stdout, fmt.Sprintf("info depth %d ", saved.Depth)) || !strings.Contains(uci.stdout, "bestmove "+*saved.BestMove) {
		t.Errorf("UCI did not resume: %s", uci.stdout)
	}
}

func TestDetachedSearches(t *testing.T) {
	t.Setenv("BRETHREN_CONNECT", serveCluster(t))
	id := typeIn(t, "", "analyse", "--detach", "--infinite").lastLine()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if run := typeInUntil(ctx, t, "", func(string) { interrupt() }, "searches", "attach", id); run.status != 0 || !strings.Contains(run.stderr, "left the search running") {
		t.Fatalf("attach: %+v", run)
	}
	for _, line := range []string{"searches", "status"} {
		if run := typeIn(t, "", line); !strings.Contains(run.stdout, id+"  running, detached") {
			t.Errorf("%s: %+v", line, run)
		}
	}
	stopped := typeIn(t, "", "searches", "stop", id, "--json").result(t)
	if shown := typeIn(t, "", "searches", "show", id, "--json").result(t); !stopped.Searched() || shown.Nodes != stopped.Nodes {
		t.Errorf("stop gave %+v, and show %+v", stopped, shown)
	}
	typeIn(t, "", "searches", "resume", id, "--depth", fmt.Sprint(stopped.Depth+1))
	if resumed := typeIn(t, "", "searches", "attach", id, "--json").result(t); resumed.Depth != stopped.Depth+1 {
		t.Errorf("it stopped at depth %d, and was resumed to %d", stopped.Depth, resumed.Depth)
	}
	if run := typeIn(t, "", "searches", "show", "nothing"); run.status != 2 {
		t.Errorf("an unknown ID: %+v", run)
	}
}

func TestSwindleLinesHaveBothValues(t *testing.T) {
	const lost = "7k/8/8/8/8/2q5/R7/6K1 w - - 0 1"
	result := typeIn(t, "", "analyse", lost, "--json", "--swindle", "safe", "--mistakes", "any", "--depth", "4", "--multipv", "3").result(t)
	if len(result.Lines) != 3 || result.Horizon == 0 {
		t.Fatalf("%+v", result)
	}
	if line := result.Lines[0]; line.E0 == nil || line.E1 == nil || *line.E0 == *line.E1 || line.Trap == nil || line.Trap.PV[0] != line.Move {
		t.Errorf("a queen can be blundered here, but the line is %+v", line)
	}
}

func TestAVariantFileGoesByContent(t *testing.T) {
	files, _ := filepath.Glob("../../configs/variants/*.txt")
	name := strings.TrimSuffix(filepath.Base(files[0]), ".txt")
	byName, byFile := typeIn(t, "", "perft", "--depth", "2", "--variant", name), typeIn(t, "", "perft", "--depth", "2", "--variant", files[0])
	if byName.status != 0 || byName.stdout != byFile.stdout {
		t.Fatalf("by name %+v, by file %+v", byName, byFile)
	}
	result := typeIn(t, "", "analyse", "--json", "--depth", "2", "--variant", files[0], "--connect", serveCluster(t)).result(t)
	if !strings.Contains(byName.stdout, *result.BestMove+":") {
		t.Errorf("%s is not a legal move", *result.BestMove)
	}
	if uci := typeIn(t, "setoption name UCI_Variant value "+name+"\ngo perft 2\n"); uci.lastLine() != "Nodes searched: "+byName.lastLine() {
		t.Errorf("UCI counts %s", uci.lastLine())
	}
}

func TestALoginsTokenDoesNotBecomeTheSecret(t *testing.T) {
	dir := t.TempDir()
	config := filepath.Join(dir, "login.yaml")
	if err := os.WriteFile(config, []byte("secret: for-clients\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("BRETHREN_API_TOKEN", "for-clients")
	// No machine has this address, so nothing listens even if the test fails.
	run := typeIn(t, "", "coordinator", "--config", config, "--state", dir, "--gossip", "192.0.2.1")
	if run.status != 2 || !strings.Contains(run.stderr, "--insecure") {
		t.Errorf("status %d, %q", run.status, run.stderr)
	}
}
