package client_test

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"brethren/client"
	"brethren/internal/cluster/private"
	"brethren/internal/front/httpapi"
	"brethren/internal/testkit/testenv"
)

func TestConnectAnalysesOnARunningCluster(t *testing.T) {
	backend := testenv.Must(private.Start(private.Config{Workers: 1, Threads: 1, Hash: 2 << 20}))
	server := httptest.NewServer(httpapi.NewHandler(backend, httpapi.ServerConfig{Token: "word"}))
	defer server.Close()
	defer backend.Close()
	cluster := testenv.Must(client.Connect(server.URL, client.ConnectOptions{Secret: "word"}))
	defer cluster.Close()

	request := client.Request{Position: client.Position{Moves: []string{"f3", "e5", "g4"}}, Limits: client.Limits{Depth: 3}}
	var types []client.Type
	result, err := cluster.Analyse(t.Context(), request, func(report client.Report) { types = append(types, report.Type) })
	if err != nil || *result.BestMove != "d8h4" || len(types) < 2 || types[len(types)-1] != client.Result {
		t.Errorf("got %+v after %v, with error %v", result, types, err)
	}
	request.FEN = "no board"
	if _, err := cluster.Analyse(t.Context(), request, nil); !client.IsInvalid(err) {
		t.Errorf("a bad FEN gave %v", err)
	}
	if cluster.Clear(t.Context()) == nil {
		t.Error("a running cluster was cleared")
	}
}

// Another module cannot import internal/, so this shows that the examples need none of it.
func TestTheExamplesRunInAnotherModule(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a second test binary")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "example_test.go"), testenv.Must(os.ReadFile("example_test.go")), 0o600); err != nil {
		t.Fatal(err)
	}
	var output []byte
	for _, args := range [][]string{{"mod", "init", "outside"}, {"work", "init", ".", testenv.Root()}, {"test", "-v", "-vet=off"}} {
		command := exec.Command("go", args...)
		command.Dir = dir
		var err error
		output, err = command.CombinedOutput()
		if err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, output)
		}
	}
	if !strings.Contains(string(output), "--- PASS: ExampleCluster_Analyse") {
		t.Errorf("the examples did not run:\n%s", output)
	}
}
