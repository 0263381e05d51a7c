package board

import (
	"slices"
	"strings"
	"testing"

	"brethren/internal/game"
	"brethren/internal/shogi/variant"
)

// mullersExample is the worked example of H. G. Muller's "The Inferno project:
// hook moves". Its pieces other than the hook mover are only obstacles; two of
// them are royal, as a game needs.
const mullersExample = `format 1
board 8x8
[pieces]
H Hook Mover: hook orthogonal
P Pawn: step f
K King: step f, royal
[setup]
.  .  .  .  .  vK .  .
.  vP .  vP vP .  .  .
vP .  .  .  .  .  vP .
.  .  .  .  .  vP .  .
.  .  .  .  .  .  .  .
.  .  P  .  .  H  .  P
.  vP .  P  .  .  .  P
.  .  .  .  K  .  .  .
`

func square(name string) Square { return SquareAt(int(name[0]-'a'), int(name[1]-'1')) }

// describeRoute gives the ends of a route's first leg and the pieces with its bit.
func describeRoute(b *Board, r int) string {
	origin := b.routes[r].origin
	low, high, step := firstLeg(b.routes[r].axis, origin, b.cell(origin))
	var pieces []string
	for s := range Square(Squares) {
		if b.Piece(s) != 0 && b.cell(s).hooks>>r&1 != 0 {
			pieces = append(pieces, s.String())
		}
	}
	slices.Sort(pieces)
	return (low + step).String() + "-" + (high - step).String() + ": " + strings.Join(pieces, " ")
}

func TestMullersExample(t *testing.T) {
	const alongFile, alongRank = 0, 1 // the routes, by their first legs
	v, err := variant.Parse(mullersExample)
	if err != nil {
		t.Fatal(err)
	}
	b := New(v, v.Start)
	expect := func(rank, file string) {
		t.Helper()
		if got := describeRoute(b, alongRank); got != rank {
			t.Errorf("knees along the rank: %s, want %s", got, rank)
		}
		if got := describeRoute(b, alongFile); got != file {
			t.Errorf("knees along the file: %s, want %s", got, file)
		}
	}
	// rewritten lists the files of the knees along the rank whose views a move wrote.
	rewritten := func(m game.Move) (files string) {
		b.Make(m)
		for _, saved := range b.savedView {
			if saved.route == alongRank {
				files += string(rune('a' + saved.knee - margin))
			}
		}
		return files
	}

	expect("d3-g3: d2 d7 e1 e7 f5 g6", "f1-f4: c3 d2 e1 h2 h3")
	if got := rewritten(NewMove(square("f3"), NoSquare, square("d6"))); got != "bcf" {
		t.Errorf("f3d6 wrote the views of files %q: b and c are new, f passed a target, d and e stand", got)
	}
	expect("b6-f6: b2 b7 c3 d2 d7 e1 e7 f5 f8", "d3-d6: a6 c3 f5 g6 h3")
	// Ranks count from 1 here, so the guards are on 0 and 9.
	for knee, want := range map[string][2]int{"b6": {2, 7}, "c6": {3, 9}, "d6": {2, 7}, "e6": {1, 7}, "f6": {5, 8}} {
		view := b.hookView(alongRank, b.routes[alongRank].axis, square(knee))
		if got := [2]int{int(view.low) - margin + 1, int(view.high) - margin + 1}; got != want {
			t.Errorf("the knee %s sees ranks %v, want %v", knee, got, want)
		}
	}
	b.Unmake()
	expect("d3-g3: d2 d7 e1 e7 f5 g6", "f1-f4: c3 d2 e1 h2 h3")
	if got := rewritten(NewMove(square("f3"), NoSquare, square("d3"))); got != "" {
		t.Errorf("a move along the rank wrote the views of files %q", got)
	}
}
