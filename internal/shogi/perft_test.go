package shogi

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"brethren/internal/game"
	"brethren/internal/testkit/testenv"
)

func open(t testing.TB, setup game.Setup) game.Position {
	t.Helper()
	p, err := Open(&setup)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestReferencePerft(t *testing.T) {
	for _, name := range Names() {
		text, err := os.ReadFile(testenv.Data(t, "shogi/"+name+".epd"))
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
			fields := strings.Split(line, " ;")
			p := open(t, game.Setup{Variant: name, FEN: fields[0]})
			if p.FEN() != fields[0] {
				t.Errorf("%s line %d is written as %s", name, i+1, p.FEN())
			}
			if i == 0 && open(t, game.Setup{Variant: name}).FEN() != fields[0] {
				t.Errorf("%s has another start position", name)
			}
			for _, field := range fields[1:] {
				var depth int
				var want uint64
				if _, err := fmt.Sscanf(field, "D%d %d", &depth, &want); err != nil {
					t.Fatal(err)
				}
				if got := p.Perft(depth); got != want {
					t.Errorf("%s line %d, depth %d: %d leaves, want %d", name, i+1, depth, got, want)
				}
			}
		}
	}
}
