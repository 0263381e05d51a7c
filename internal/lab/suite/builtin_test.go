package suite

import "testing"

func TestTheBuiltInHalvesAreSolvableAndDisjoint(t *testing.T) {
	seen := map[uint64]string{}
	for _, name := range []string{Critical, Critical + "-tune"} {
		problems, err := Load(name, false)
		if err != nil {
			t.Fatal(err)
		}
		for _, problem := range problems {
			if _, err := problem.Solutions(); err != nil || seen[problem.Position.Key()] != "" {
				t.Errorf("%s, line %d: %v; also in %q", name, problem.Line, err, seen[problem.Position.Key()])
			}
			seen[problem.Position.Key()] = name
		}
	}
}
