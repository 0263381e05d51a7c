package chess

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"brethren/internal/game"
)

// randomGames visits the positions of seeded random games.
func randomGames(t *testing.T, games int, visit func(p *Position)) {
	if testing.Short() {
		games = max(1, games/4)
	}
	random := rand.New(rand.NewPCG(1, 2))
	starts := []string{
		StartFEN, kiwipete,
		"1r2k1r1/1pppppp1/8/8/8/8/1PPPPPP1/1R2K1R1 w GBgb - 0 1",
		"rk1r4/pppp2PP/8/8/8/8/pp2PPPP/5RKR w HFda - 0 1",
		"8/pppppppp/8/K2P1P1r/R2p1p1k/8/PPPPPPPP/8 w - - 0 1",
	}
	for range games {
		for _, fen := range starts {
			p := mustParse(t, fen)
			for range 80 {
				visit(p)
				moves := p.LegalMoves()
				if len(moves) == 0 || t.Failed() {
					break
				}
				p.Make(moves[random.IntN(len(moves))], p)
			}
		}
	}
}

func TestIncrementalStateEqualsFresh(t *testing.T) {
	randomGames(t, 40, func(p *Position) {
		fresh, err := ParseFEN(p.FEN(), p.Chess960())
		if err != nil || fresh != *p {
			t.Errorf("%s does not read back (%v)", p.FEN(), err)
		}
		if count, moves := p.CountMoves(), p.LegalMoves(); count != len(moves) {
			t.Errorf("%s: %d moves counted, %d listed", p.FEN(), count, len(moves))
		}
	})
}

func TestIsLegalAgreesWithGenerateOnAllBits(t *testing.T) {
	randomGames(t, 1, func(p *Position) {
		var accepted []Move
		for b := p.ByColor(p.Side()) | Square(0).Bit(); b != 0; b &= b - 1 {
			for rest := range Move(1 << 10) {
				if m := rest<<6 | Move(b.First()); p.IsLegal(m) {
					accepted = append(accepted, m)
				}
			}
		}
		listed := p.LegalMoves()
		slices.Sort(accepted)
		slices.Sort(listed)
		if !slices.Equal(accepted, listed) {
			t.Errorf("%s: accepted %v, listed %v", p.FEN(), accepted, listed)
		}
		if len(listed) > 0 && p.Check(game.Move(listed[0])|1<<20) != NoMove {
			t.Errorf("%s: a move with a stray high bit passes", p.FEN())
		}
	})
}

func TestChangeDescribesTheMove(t *testing.T) {
	randomGames(t, 4, func(p *Position) {
		for _, m := range p.LegalMoves() {
			board, change := p.board, Change{}
			p.Change(m, &change)
			for _, placement := range change.Removed {
				board[placement.Square] ^= placement.Piece
			}
			for _, placement := range change.Added {
				board[placement.Square] ^= placement.Piece
			}
			next := p.Play(m)
			plain := !m.IsNoisy() && p.At(m.From()).Kind() != Pawn && next.castling == p.castling && p.enPassant == NoSquare
			if board != next.board || p.Reaches(&next) != plain {
				t.Errorf("%s: %v is described wrongly", p.FEN(), m)
			}
		}
	})
}

func TestSlidersEqualRays(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		s, occupied := Square(random.IntN(64)), Bitboard(random.Uint64()&random.Uint64())
		if BishopAttacks(s, occupied) != slide(s, 1, 1, occupied)|slide(s, 1, -1, occupied) ||
			RookAttacks(s, occupied) != slide(s, 1, 0, occupied)|slide(s, 0, 1, occupied) {
			t.Fatalf("wrong attacks from %v through %x", s, occupied)
		}
	}
}

func TestNullMove(t *testing.T) {
	p := mustParse(t, "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 9")
	p.MakeNull(p)
	if want := mustParse(t, "4k3/8/8/3pP3/8/8/8/4K3 b - - 1 9"); *p != *want {
		t.Errorf("a pass gave %s", p.FEN())
	}
}

// Workers share keys and saved tables hold them, so they are part of both formats.
func TestKeysNeverChange(t *testing.T) {
	if key := mustParse(t, kiwipete).Key(); key != 0x937701f15c95757d {
		t.Errorf("the key is %#x", key)
	}
}

func TestFromPlacements(t *testing.T) {
	placements := []Placement{{MakePiece(White, King), 4}, {MakePiece(Black, King), 60}, {MakePiece(White, Rook), 56}}
	p, ok := FromPlacements(Black, placements)
	if !ok || p != *mustParse(t, "R3k3/8/8/8/8/8/8/4K3 b") || p.Material().String() != "KRvK" || p.Material().Flip().Count(Black, Rook) != 1 {
		t.Errorf("got %s, %v", p.FEN(), ok)
	}
	if _, ok := FromPlacements(White, placements); ok {
		t.Error("the side not to move may be in check")
	}
	if _, ok := FromPlacements(Black, append(placements, Placement{MakePiece(Black, Rook), 56})); ok {
		t.Error("two pieces may share a square")
	}
}

func TestExchanges(t *testing.T) {
	checkExchange(t, "4k3/8/2p5/3p4/8/4N3/8/4K3 w", "Nxd5", -200)
	checkExchange(t, "3rk3/8/8/3p4/8/8/3R4/3RK3 w", "Rxd5", 100)
	checkExchange(t, "8/8/4k3/3p4/8/8/3R4/3RK3 w", "Rxd5", 100)
	checkExchange(t, "3rk3/8/8/3pP3/8/8/8/3RK3 w - d6", "exd6", 100)
	checkExchange(t, "r3k3/6P1/8/8/8/8/8/4K3 w", "g8=Q", 800)
	checkExchange(t, "4k3/8/8/8/r7/8/1p6/N3K2R b", "Rxa1+", 300)
	checkExchange(t, "4k3/8/8/8/8/8/1p6/n1R1K3 w", "Rxa1", -1000)
}

func TestEndings(t *testing.T) {
	for _, c := range []struct {
		fen, moves string
		want       Ending
	}{
		{StartFEN, "f3 e5 g4 Qh4", Checkmate},
		{"7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "", Stalemate},
		{StartFEN, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", Ongoing},
		{StartFEN, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", Repetition},
		{"r3k3/8/8/8/8/8/8/R3K3 w Qq", "Rb1 Rb8 Ra1 Ra8 Rb1 Rb8 Ra1 Ra8", Ongoing},
		{"4k3/8/8/K2p3r/8/8/4P3/8 w", "e4 Kd8 Ka4 Ke8 Ka5 Kd8 Ka4 Ke8 Ka5", Repetition},
		{"8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 99 113", "Rh3", Checkmate},
		{"8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 99 113", "Rg1", FiftyMoveRule},
		{"4k3/8/8/8/8/8/8/4KN2 w", "", InsufficientMaterial},
		{"2b1k3/8/8/8/8/8/8/3BKB2 w", "", InsufficientMaterial},
		{"4kb2/8/8/8/8/8/8/4KB2 w", "", Ongoing},
		{"4kn2/8/8/8/8/8/8/4KN2 w", "", Ongoing},
	} {
		g := Game{Position: *mustParse(t, c.fen)}
		for _, text := range strings.Fields(c.moves) {
			m, err := g.Position.ParseMove(text)
			if err != nil {
				t.Fatal(err)
			}
			g.Play(m)
		}
		if got := g.Ending(); got != c.want {
			t.Errorf("%s after %q: %v, want %v", c.fen, c.moves, got, c.want)
		}
	}
}

func TestOpen(t *testing.T) {
	e4, _ := mustParse(t, StartFEN).ParseMove("e4")
	root, err := Open(&game.Setup{Moves: []game.Move{game.Move(e4)}})
	if err != nil || root.WhiteToMove() || len(root.Moves()) != 20 || root.Lost() || root.Perft(2) != 600 {
		t.Fatalf("got %v, error %v", root, err)
	}
	if !strings.Contains(root.Diagram(), "4  . . . . P . . .\n") {
		t.Errorf("the diagram is\n%s", root.Diagram())
	}
	if _, err := Open(&game.Setup{Moves: []game.Move{game.Move(e4), game.Move(e4)}}); err == nil || !strings.Contains(err.Error(), "e2e4") {
		t.Errorf("an illegal move gives the error %v", err)
	}
}
