package board

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"brethren/internal/game"
	"brethren/internal/shogi/variant"
)

// variants returns the built-in games and one with every mixture of powers.
func variants(t testing.TB) []*variant.Variant {
	t.Helper()
	menagerie, err := os.ReadFile("../testdata/menagerie.txt")
	if err != nil {
		t.Fatal(err)
	}
	var list []*variant.Variant
	for _, setup := range []game.Setup{{Variant: "daidai"}, {Variant: "makadaidai"}, {Definition: string(menagerie)}} {
		v, err := variant.Of(&setup)
		if err != nil {
			t.Fatal(err)
		}
		list = append(list, v)
	}
	return list
}

// scattered has the start's pieces on random squares, some left out and some
// promoted, so that every power is in play from the first move.
func scattered(v *variant.Variant, random *rand.Rand) variant.Placement {
	pieces, sparse := slices.Clone(v.Start.Pieces), random.IntN(90)
	for i, piece := range pieces {
		if kind := v.Kind(piece); !kind.Royal && kind.Hook == variant.NoHook && !kind.Lion && random.IntN(100) < sparse {
			pieces[i] = 0
		} else if random.IntN(4) == 0 {
			pieces[i] = v.AfterCapture(piece)
		}
	}
	random.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
	return variant.Placement{Pieces: pieces, ToMove: variant.Side(random.IntN(2))}
}

// randomMove favours captures enough to matter, and spares royal pieces so that
// games are long.
func randomMove(b *Board, random *rand.Rand) game.Move {
	moves := b.Quiets(nil)
	if random.IntN(6) == 0 {
		moves = append(b.Captures(nil), moves[:min(1, len(moves))]...)
	}
	moves = slices.DeleteFunc(moves, func(m game.Move) bool {
		return (b.pieceAt(To(m)).traits|b.pieceAt(Via(m)).traits)&royal != 0 && b.royalCount[b.toMove.Other()] == 1
	})
	if len(moves) == 0 {
		return game.NoMove
	}
	return moves[random.IntN(len(moves))]
}

// checkMap compares the map with one built from scratch.
func checkMap(t *testing.T, b *Board, fresh *attackMap, when string) {
	t.Helper()
	b.build(fresh)
	if b.cells != fresh.cells {
		for s := range Square(Squares) {
			if b.cells[s] != fresh.cells[s] {
				t.Fatalf("%s, %v has %x, want %x, in %s", when, s, b.cells[s], fresh.cells[s], b.variant.Format(b.Placement()))
			}
		}
	}
	for side := range variant.Side(2) {
		for s := range b.Pieces(side) {
			m := b.pieceAt(s)
			for r := int(m.route); m.traits&hookMover != 0 && r < int(m.route)+2; r++ {
				axis := b.routes[r].axis
				low, high, step := firstLeg(axis, s, b.cell(s))
				for knee := low + step; knee != high; knee += step {
					if got, want := *b.hookView(r, axis, knee), *fresh.hookView(r, axis, knee); got != want {
						t.Fatalf("%s, the hook mover on %v sees %v from %v, want %v", when, s, got, knee, want)
					}
				}
			}
		}
	}
}

// hookEvents names what a move does to hook movers.
func hookEvents(b *Board, m game.Move) map[string]bool {
	mover := b.pieceAt(From(m))
	was, is := mover.traits&hookMover != 0, b.pieces[mover.promoted].traits&hookMover != 0
	captures, from, to := b.IsCapture(m), From(m), To(m)
	straight := from.File() == to.File() || from.Rank() == to.Rank()
	return map[string]bool{
		"moves along a leg":   was && mover.traits&diagonalHook == 0 && straight,
		"shifts both legs":    was && mover.traits&diagonalHook == 0 && !straight,
		"changes colour":      was && mover.traits&diagonalHook != 0 && (from.File()+from.Rank()+to.File()+to.Rank())%2 == 1,
		"captures and stays":  captures && was && is,
		"is captured":         captures && to != from && b.pieceAt(to).traits&hookMover != 0,
		"is taken in passing": b.pieceAt(Via(m)).traits&hookMover != 0,
		"is made":             captures && !was && is,
		"is unmade":           captures && was && !is,
		"has a leg opened":    b.cell(from).hooks != 0,
	}
}

func TestMapEqualsOneBuiltFromScratch(t *testing.T) {
	games, plies := 8, 600
	if testing.Short() {
		games, plies = 5, 150
	}
	met, fresh := map[string]bool{}, new(attackMap)
	for _, v := range variants(t) {
		for seed := range uint64(games) {
			random := rand.New(rand.NewPCG(seed, 1))
			b := New(v, v.Start)
			if seed > 0 {
				b = New(v, scattered(v, random))
			}
			start, key := *b.attackMap, b.key
			for b.Ply() < plies {
				m := randomMove(b, random)
				for event, happens := range hookEvents(b, m) {
					met[event] = met[event] || happens
				}
				b.Make(m)
				checkMap(t, b, fresh, "after a move")
				if random.IntN(4) == 0 {
					b.Unmake()
					checkMap(t, b, fresh, "after taking back a move")
				}
			}
			if New(v, b.Placement()).key != b.key {
				t.Errorf("%s, game %d: the key depends on the moves played", v.Name, seed)
			}
			for b.Ply() > 0 {
				b.Unmake()
				checkMap(t, b, fresh, "after taking back a move")
			}
			if *b.attackMap != start || b.key != key {
				t.Errorf("%s, game %d: taking back every move left a trace", v.Name, seed)
			}
		}
	}
	for event, happened := range met {
		if !happened && !testing.Short() {
			t.Errorf("no game had a hook mover that %s", event)
		}
	}
}

func TestMovesEqualTheNaiveGenerators(t *testing.T) {
	positions := 30
	if testing.Short() {
		positions = 4
	}
	for _, v := range variants(t) {
		for seed := range uint64(positions) {
			random := rand.New(rand.NewPCG(seed, 2))
			b := New(v, scattered(v, random))
			for range 20 {
				b.Make(randomMove(b, random))
			}
			moves, got := b.Moves(nil), map[uint64]bool{}
			for _, m := range moves {
				if !b.Legal(m) {
					t.Fatalf("%v to %v is listed, yet not legal", From(m), To(m))
				}
				b.Make(m)
				got[digest(b.Placement().Pieces)] = true
				b.Unmake()
			}
			want := naive{v, b.Placement().Pieces}.successors(b.toMove)
			if !maps.Equal(got, want) || len(moves) != len(want) {
				t.Fatalf("%d moves give %d positions, want %d, in %s", len(moves), len(got), len(want), v.Format(b.Placement()))
			}
		}
	}
}

func TestLegalRejectsWhatIsNotListed(t *testing.T) {
	for _, v := range variants(t) {
		random := rand.New(rand.NewPCG(3, 3))
		b := New(v, scattered(v, random))
		moves := b.Moves(nil)
		for range 5000 {
			near := moves[random.IntN(len(moves))] ^ 1<<random.IntN(32)
			for _, m := range []game.Move{near, game.Move(random.Uint32()), game.NoMove} {
				if b.Legal(m) != slices.Contains(moves, m) {
					t.Fatalf("%s: Legal(%#x) is %v", v.Name, m, b.Legal(m))
				}
			}
		}
	}
}

func TestCapturesComeBestVictimFirst(t *testing.T) {
	for _, v := range variants(t) {
		b := New(v, scattered(v, rand.New(rand.NewPCG(4, 4))))
		var values []int32
		for _, m := range b.Captures(nil) {
			if Via(m) == NoSquare {
				values = append(values, -b.pieceAt(To(m)).value)
			}
		}
		if len(values) < 10 || !slices.IsSorted(values) {
			t.Errorf("%s: the victims' values, negated, are %v", v.Name, values)
		}
	}
}

func TestRangesOfVictimsMakeUpAllCaptures(t *testing.T) {
	for _, v := range variants(t) {
		for seed := range uint64(20) {
			b, border := New(v, scattered(v, rand.New(rand.NewPCG(seed, 7)))), int32(seed)*60
			if both := b.CapturesBetween(b.CapturesBetween(nil, border, math.MaxInt32), 0, border); !slices.Equal(both, b.Captures(nil)) {
				t.Fatalf("%s, seed %d: the captures differ when split at %d", v.Name, seed, border)
			}
		}
	}
}

func TestLikelyCapturesLeaveOutOnlyWhatTheySay(t *testing.T) {
	for _, v := range variants(t) {
		for seed := range uint64(20) {
			b, least := New(v, scattered(v, rand.New(rand.NewPCG(seed, 6)))), int32(seed)*60
			likely := b.LikelyCaptures(nil, least, math.MaxInt32)
			for _, m := range b.Captures(nil) {
				mover, first := b.pieceAt(From(m)), cmp.Or(Via(m), To(m))
				victim := b.pieceAt(first)
				loses := mover.traits&hookMover != 0 && victim.value < mover.value && b.Attacks(victim.side, first)
				if listed := slices.Contains(likely, m); listed != (victim.value >= least) && (listed || !loses) {
					t.Fatalf("%s, seed %d: %v takes %v, listed %v", v.Name, seed, From(m), first, listed)
				}
			}
		}
	}
}

func TestEvasionsKeepEverySavingMove(t *testing.T) {
	checks := 0
	for _, v := range variants(t)[:2] {
		for seed := range uint64(60) {
			b := New(v, scattered(v, rand.New(rand.NewPCG(seed, 5))))
			us := b.toMove
			if royal := b.Royal(us); royal == NoSquare || !b.Threatened(royal) {
				continue
			}
			checks++
			kept := b.KeepEvasions(b.Quiets(nil))
			for _, m := range b.Quiets(nil) {
				b.Make(m)
				if !b.Threatened(b.Royal(us)) && !slices.Contains(kept, m) {
					t.Fatalf("%s, seed %d: %v to %v saves the royal piece, and was dropped", v.Name, seed, From(m), To(m))
				}
				b.Unmake()
			}
		}
	}
	if checks < 20 {
		t.Errorf("only %d positions had a threatened royal piece", checks)
	}
}

func TestMiddlegamesHaveOpenHookMovers(t *testing.T) {
	for _, v := range variants(t)[:2] {
		placement := Middlegame(v, rand.New(rand.NewPCG(1, 0)))
		b := New(v, placement)
		for side := range variant.Side(2) {
			moves := 0
			for s := range b.Pieces(side) {
				if m := b.pieceAt(s); m.traits&hookMover != 0 {
					moves += len(b.quietsOf(nil, m))
				}
			}
			if moves < v.Files || b.Royals(side) == 0 {
				t.Errorf("side %d has %d hook moves in %s", side, moves, v.Format(placement))
			}
		}
	}
}
