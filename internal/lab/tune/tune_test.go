package tune

import (
	"context"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"brethren/internal/lab/match"
	"brethren/internal/testkit/testenv"
)

func TestValuesMoveToTheOptimum(t *testing.T) {
	best := []float64{70, -1.5, 20}
	state := State{Rate: 0.01, Pairs: 20_000, Parameters: []Parameter{
		{Start: 100, Value: 100, Perturbation: 20, Whole: true},
		{Start: -1, Value: -1, Perturbation: 0.2},
		{Start: 20, Value: 20, Perturbation: 4, Whole: true},
	}}
	strength := func(values []float64) (points float64) {
		for i, value := range values {
			miss := (value - best[i]) / best[i]
			points -= miss * miss
		}
		return points / 2
	}
	random := rand.New(rand.NewPCG(1, 1))
	for state.Done < state.Pairs {
		next, lead := state.newTrial(state.Done+1, random), 0
		if value := next.values[0][0]; value != math.Round(value) {
			t.Fatalf("a whole parameter was played as %v", value)
		}
		for range 2 {
			lead--
			if random.Float64() < 0.5+strength(next.values[0])-strength(next.values[1]) {
				lead += 2
			}
		}
		state.learn(next, lead)
	}
	for i, p := range state.Parameters {
		if math.Abs(p.Value/best[i]-1) > 0.12 {
			t.Errorf("parameter %d went from %v to %v, and the best is %v", i, p.Start, p.Value, best[i])
		}
	}
}

func named(names ...string) (parameters []Parameter) {
	for _, name := range names {
		parameters = append(parameters, Parameter{Name: name})
	}
	return parameters
}

func TestATunableBuild(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the engine")
	}
	parameters := named(append([]string{"softShare"}, Usual...)...)
	program := testenv.Must(build(t.Context(), testenv.Root(), t.TempDir(), parameters))
	t.Run("searches by its variables", func(t *testing.T) { searchesByItsVariables(t, program, parameters) })
	t.Run("resumes", func(t *testing.T) { resumes(t, program, parameters) })
	if _, err := build(t.Context(), testenv.Root(), t.TempDir(), named("noSuchMargin")); err == nil || !strings.Contains(err.Error(), "noSuchMargin: no such") {
		t.Errorf("an unknown name gives %v", err)
	}
}

func searchesByItsVariables(t *testing.T, program string, parameters []Parameter) {
	nodes := func(program string, factor float64) string {
		command := exec.CommandContext(t.Context(), program, "bench", "--depth", "6")
		command.Env = command.Environ()
		for _, p := range parameters {
			command.Env = append(command.Env, setting(p.Name, p.Start*factor))
		}
		lines := strings.Split(strings.TrimSpace(string(testenv.Must(command.Output()))), "\n")
		return strings.Fields(lines[len(lines)-1])[0]
	}
	shipped := nodes(testenv.Binary(t, "brethren"), 1)
	if same, doubled := nodes(program, 1), nodes(program, 2); same != shipped || doubled == shipped {
		t.Errorf("bench has %s nodes; the tunable build has %s, and %s with every value doubled", shipped, same, doubled)
	}
}

func resumes(t *testing.T, program string, parameters []Parameter) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	t.Setenv("BRETHREN_ENGINE", filepath.Join(t.TempDir(), "missing")) // the tunable build must search for itself
	pairs := 0
	config := Config{
		File: filepath.Join(t.TempDir(), "state.json"), Parameters: parameters,
		Games: 4, Rate: 0.1, Concurrency: 1, Limits: match.Limits{Nodes: 200},
		OnPair: func(*State) { pairs++; interrupt() },
	}
	if state := testenv.Must(play(ctx, config, program)); state.Done != 1 {
		t.Fatalf("the interrupted run played %d pairs", state.Done)
	}
	if state := testenv.Must(play(t.Context(), config, program)); state.Done != 2 || pairs != 2 {
		t.Errorf("the state has %d pairs, and %d were played", state.Done, pairs)
	}
	longer, slower := config, config
	longer.Games, slower.Limits.Nodes = 6, 400
	for _, other := range []*Config{&longer, &slower} {
		if _, err := openState(other); err == nil || !strings.Contains(err.Error(), "other games, limits") {
			t.Errorf("another run's state gives %v", err)
		}
	}
}
