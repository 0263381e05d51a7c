package search

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
	"brethren/internal/shogi/board"
	"brethren/internal/shogi/variant"
)

func custom(t *testing.T, file, fen string, moves ...game.Move) *game.Setup {
	t.Helper()
	definition, err := os.ReadFile("../testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	return &game.Setup{Definition: string(definition), FEN: fen, Moves: moves}
}

func tiny(t *testing.T, fen string, moves ...game.Move) *game.Setup {
	return custom(t, "tiny.txt", fen, moves...)
}

// move reads a one-legged move on a small board.
func move(text string) game.Move {
	from := board.SquareAt(int(text[0]-'a'), int(text[1]-'1'))
	return board.NewMove(from, board.NoSquare, board.SquareAt(int(text[2]-'a'), int(text[3]-'1')))
}

func (p *player) rooted(t *testing.T, setup *game.Setup) *searcher {
	t.Helper()
	if err := p.SetRoot(setup); err != nil {
		t.Fatal(err)
	}
	return p.Searcher.(*searcher)
}

func wide(depth game.Depth, path ...game.Move) job.Node {
	return job.Node{Path: path, Depth: depth, Alpha: -game.Infinite, Beta: game.Infinite, Iteration: depth + 1}
}

func TestFindsWinsAndLosses(t *testing.T) {
	for _, c := range []struct {
		name, fen string
		want      game.Score
	}{
		{"a hook takes the king", "6,vK/7/7/7/7/7/HM,K,5 w", game.MateIn(1)},
		{"a lion takes king and prince", "vK,vPr,5/1,Ln,5/7/7/7/7/6,K w", game.MateIn(1)},
		{"an emperor takes a lone king", "6,vK/7/7/7/7/7/+K,6 w", game.MateIn(1)},
		{"two rooks close the net", "6,vK/R,6/1,R,5/7/7/7/K,6 w", game.MateIn(3)},
		{"no move saves the king", "1,R,4,vK/R,6/7/3,vP,3/7/7/K,6 b", game.MatedIn(2)},
	} {
		setup := tiny(t, c.fen)
		line := newPlayer(t).think(t, setup, game.Limits{Depth: 6}).Lines[0]
		if line.Score != c.want {
			t.Errorf("%s: score %d, want %d", c.name, line.Score, c.want)
		}
		setup.Moves = line.PV
		if b := openBoard(t, setup); b.Royals(b.ToMove()) != 0 {
			t.Errorf("%s: the line of %d moves does not end the game", c.name, len(line.PV))
		}
	}
}

func TestTakesWhatHangsAndNotWhatIsProtected(t *testing.T) {
	// The hook mover reaches a protected rook on a6 and a loose gold on g4.
	setup := tiny(t, "vG,vK,vG,4/vR,vP,vP,4/7/6,vG/7/7/1,HM,K,4 w")
	if got := newPlayer(t).think(t, setup, game.Limits{Depth: 1}).Lines[0].PV[0]; got != move("b1g4") {
		t.Errorf("played %v to %v", board.From(got), board.To(got))
	}
}

// The hook mover on o2 can be trapped, which no sacrifice elsewhere prevents.
func TestGivesNothingAwayToHideATrap(t *testing.T) {
	setup := &game.Setup{Variant: "daidai", FEN: "3,vR,vSMo,vDK,vFTp,vRG,vK,vLG,vFK,vFDe,vDH,vFCh,2,vL/4,vFD,1,vKy,vG,vNK,vG,1,vCSw,vPSt,3,vRC/4,vBM,vFH,1,vS,3,vWBf,2,vOK,vVM,1/" +
		"1,vPS,vSB,2,vSt,vI,2,FCh,vS,vSD,1,vWB,vNB,2/1,vSM,1,vAB,6,vOR,vI,vSt,2,vSM,vLCh/1,vP,1,vP,3,vC,vP,2,vP,vP,vAB,1,vP,vP/" +
		"4,vEBa,2,vP,5,vP,3/2,vP,1,vP,12/9,FD,7/" +
		"1,P,1,vEB,4,I,1,FH,6/6,VO,4,SB,5/2,P,5,P,4,P,1,P,P/" +
		"6,St,I,SM,1,BM,1,AB,2,SM,RCh/vL,6,C,GBd,C,3,EBa,B,PS,WT/vRC,VM,3,WBf,CSw,S,GD,8/" +
		"vWT,4,DH,PSt,G,NK,G,S,3,vHM,1,RC/5,FDe,1,LG,K,RG,FTp,2,R,2,L b"}
	us, them := newPlayer(t), newPlayer(t)
	first := us.think(t, setup, game.Limits{Depth: 7}).Lines[0].Score
	var last game.Score
	for range 6 {
		setup.Moves = append(setup.Moves, us.think(t, setup, game.Limits{Nodes: 20000}).Lines[0].PV[0])
		reply := them.think(t, setup, game.Limits{Depth: 1}).Lines[0]
		setup.Moves, last = append(setup.Moves, reply.PV[0]), -reply.Score
	}
	if last < first-1000 {
		t.Errorf("the score fell from %d to %d", first, last)
	}
}

func TestBlockedSideDraws(t *testing.T) {
	setup := tiny(t, "K,P,5/P,P,5/7/7/7/7/6,vK b")
	s := newPlayer(t).rooted(t, setup)
	value, err := s.Search(wide(2, move("g1g2")))
	if err != nil || value.Score != game.Draw {
		t.Errorf("got %+v, %v", value, err)
	}
}

func TestRepetitionOfTheGameIsAPrivateDraw(t *testing.T) {
	const fen = "6,vK/5,vP,vP/7/7/7/7/K,R,5 w"
	there, back := []game.Move{move("a1a2"), move("g7f7")}, []game.Move{move("a2a1"), move("f7g7")}
	for _, c := range []struct {
		history, path []game.Move
		private       bool
	}{
		{there, back[:1], true},
		{nil, append(slices.Clone(there), back[0]), false},
	} {
		setup := tiny(t, fen, c.history...)
		setup.Contempt = 15
		value, err := newPlayer(t).rooted(t, setup).Search(wide(2, c.path...))
		if err != nil || value.Score != 15 || value.Private != c.private || !slices.Equal(value.PV, back[1:]) {
			t.Errorf("after %d moves of history: got %+v, %v", len(c.history), value, err)
		}
	}
}

// White is far behind, and draws by repetition only if the game has the history for it.
func TestADrawByRepetitionHoldsOnlyInItsOwnGame(t *testing.T) {
	const before, after = "6,vK/4,vR,vP,vP/4,vR,2/7/7/7/K,6 b", "5,vK,1/4,vR,vP,vP/4,vR,2/7/7/K,6/7 b"
	repeating := tiny(t, before, move("g7f7"), move("a1a2"))
	p := newPlayer(t)
	s := p.rooted(t, repeating)
	window := job.Node{Path: []game.Move{move("f7g7")}, Depth: 6, Alpha: -1, Beta: 0, Iteration: 7}
	if value, err := s.Search(window); err != nil || value.Score != game.Draw || !value.Private {
		t.Fatalf("with the history: %+v, %v", value, err)
	}
	if value, err := p.rooted(t, tiny(t, after)).Search(window); err != nil || value.Score >= game.Draw || value.Private {
		t.Errorf("without it: %+v, %v", value, err)
	}
}

func TestAResultThatWasReadFromAPrivateEntryIsPrivate(t *testing.T) {
	p := newPlayer(t)
	s := p.rooted(t, tiny(t, "6,vK/5,vP,vP/7/7/7/7/K,R,5 w", move("a1a2"), move("g7f7")))
	node := job.Node{Path: []game.Move{move("b1c1")}, Depth: 3, Alpha: -1, Beta: 0, Iteration: 4}
	x, err := s.Expand(node, nil)
	if err != nil {
		t.Fatal(err)
	}
	p.table.Store(&hashtable.Entry{Key: x.PrivateKey, Score: 7, Depth: 9, Bound: game.Lower})
	if value, err := s.Search(node); err != nil || value.Score != 7 || !value.Private {
		t.Errorf("got %+v, %v", value, err)
	}
}

func TestKeysDependOnRulesAndContempt(t *testing.T) {
	plain, wary, other, respaced := tiny(t, ""), tiny(t, ""), tiny(t, ""), tiny(t, "")
	wary.Contempt = 10
	other.Definition = strings.Replace(other.Definition, "slide 3 all", "slide 4 all", 1)
	respaced.Definition = strings.ReplaceAll(respaced.Definition, "\n", " # a remark\r\n")
	p := newPlayer(t)
	key := func(setup *game.Setup) uint64 { return p.rooted(t, setup).key() }
	if key(plain) == key(wary) || key(plain) == key(other) || key(plain) != key(respaced) {
		t.Errorf("keys: plain %x, contempt %x, other rules %x, other layout %x", key(plain), key(wary), key(other), key(respaced))
	}
}

func TestIllegalPathsFail(t *testing.T) {
	s := newPlayer(t).rooted(t, tiny(t, ""))
	for _, path := range [][]game.Move{{move("a2a4")}, {move("a2a3"), move("a3a4")}, {game.NoMove}, {1<<32 - 1}} {
		if _, err := s.Search(wide(1, path...)); err == nil {
			t.Errorf("searched the path %x", path)
		}
	}
	if _, err := s.Expand(wide(1), []game.Move{move("a2a4")}); err == nil {
		t.Error("expanded an illegal root move")
	}
	if _, err := s.Search(wide(1, move("a2a3"))); err != nil {
		t.Errorf("a legal path then fails: %v", err)
	}
}

func TestExpandListsEachMoveOnce(t *testing.T) {
	for _, name := range variant.Names() {
		p, setup := newPlayer(t), middlegames(t, name, 1)[0]
		s := p.rooted(t, setup)
		quiets := s.board.Quiets(nil)
		node := wide(3, quiets[len(quiets)/2])
		searched, err := s.Search(node)
		if err != nil || s.inCheck() {
			t.Fatalf("%s: the node is in check, or %v", name, err)
		}
		x, err := s.Expand(node, nil)
		if err != nil {
			t.Fatal(err)
		}
		var moves []game.Move
		reduced := false
		for _, child := range x.Children {
			moves, reduced = append(moves, child.Move), reduced || child.Reduced < child.Depth
			if child.Depth != 2 || child.Reduced > child.Depth {
				t.Errorf("%s: child %+v", name, child)
			}
		}
		if moves[0] != searched.PV[0] || x.Children[0].Optional || !reduced {
			t.Errorf("%s: the first child is %+v, and the line goes on with %x", name, x.Children[0], searched.PV[0])
		}
		if !slices.Equal(slices.Sorted(slices.Values(moves)), slices.Sorted(slices.Values(s.board.Moves(nil)))) {
			t.Errorf("%s: %d children for %d moves", name, len(moves), len(s.board.Moves(nil)))
		}
	}
}

func TestTableMovesAreChecked(t *testing.T) {
	p := newPlayer(t)
	s, node := p.rooted(t, tiny(t, "")), wide(2, move("a2a3"))
	x, err := s.Expand(node, nil)
	if err != nil {
		t.Fatal(err)
	}
	p.table.Store(&hashtable.Entry{Key: x.Key, Move: move("d7d1"), Eval: game.NoScore})
	again, err := s.Expand(node, nil)
	if err != nil || !slices.Equal(x.Children, again.Children) {
		t.Errorf("an illegal move in the table changed the children: %v", err)
	}
}

func TestABusyMoveIsDeferredAndStillSearched(t *testing.T) {
	p := newPlayer(t)
	s, node := p.rooted(t, tiny(t, "vG,vK,vG,4/vP,vP,vP,4/7/5,vR,1/7/P,P,P,4/1,K,1,R,3 b")), wide(2, move("f4d4"))
	x, err := s.Expand(node, nil)
	if err != nil {
		t.Fatal(err)
	}
	// The table's move comes first, and another thread has the one that wins a rook.
	best := move("d1d4")
	p.table.Store(&hashtable.Entry{Key: x.Key, Move: move("a2a3"), Eval: game.NoScore})
	p.thread.Port.WriteMark(share.Mark{Key: share.MoveKey(x.Key, best), State: share.Claimed, Depth: x.Depth}, false)
	p.thread.Port.Claim = x.Depth
	value, err := s.Search(node)
	if deferred := s.frames[1].deferred; err != nil || value.PV[0] != best || len(deferred) != 1 || deferred[0].Move != best {
		t.Errorf("got %+v, %v, having deferred %+v", value, err, deferred)
	}
}

func TestStoppedSearchStoresNothingAndCanGoOn(t *testing.T) {
	p := newPlayer(t)
	s, node := p.rooted(t, tiny(t, "")), wide(20, move("a2a3"))
	p.thread.Port.Claim = 2
	p.thread.Poll = func() {
		if p.thread.Nodes > 3000 {
			p.thread.Stop()
		}
	}
	if _, err := s.Search(node); err != nil {
		t.Fatal(err)
	}
	var entry hashtable.Entry
	if s.board.Ply() != 1 || p.table.Probe(s.key(), &entry) || p.thread.Nodes > 3300 {
		t.Errorf("stopped at ply %d after %d nodes, with the entry %+v", s.board.Ply(), p.thread.Nodes, entry)
	}
}

func TestQuiescenceIsBounded(t *testing.T) {
	// Both armies scattered: half of the pieces can be captured.
	for _, name := range variant.Names() {
		v := openBoard(t, &game.Setup{Variant: name}).Variant()
		for seed := range uint64(10) {
			pieces := slices.Clone(v.Start.Pieces)
			rand.New(rand.NewPCG(seed, 0)).Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
			p := newPlayer(t)
			s := p.rooted(t, &game.Setup{Variant: name, FEN: v.Format(variant.Placement{Pieces: pieces})})
			s.quiesce(-game.Infinite, game.Infinite, 0, 0)
			if p.thread.Nodes > 3000 || p.thread.SelDepth > maxQuiescePly {
				t.Errorf("%s, seed %d: %d nodes to ply %d", name, seed, p.thread.Nodes, p.thread.SelDepth)
			}
		}
	}
}

func TestEvalStateEqualsACountFromScratch(t *testing.T) {
	for _, setup := range []*game.Setup{tiny(t, ""), custom(t, "menagerie.txt", ""), {Variant: "makadaidai"}} {
		p := newPlayer(t)
		for seed := range uint64(10) {
			s, random := p.rooted(t, setup), rand.New(rand.NewPCG(seed, 0))
			for ply := range game.MaxPly {
				moves := s.board.Captures(nil)
				if len(moves) == 0 || random.IntN(2) == 0 {
					moves = s.board.Moves(nil)
				}
				if len(moves) == 0 {
					break
				}
				s.make(moves[random.IntN(len(moves))], ply, false)
				if got, want := s.frames[ply+1].evalState, s.count(s.board); got != want {
					t.Fatalf("seed %d, ply %d: %+v, want %+v", seed, ply, got, want)
				}
			}
		}
	}
}

func TestRebuiltMapSearchesTheSameTree(t *testing.T) {
	for _, name := range variant.Names() {
		setup, limits := middlegames(t, name, 1)[0], game.Limits{Depth: 3}
		got, want := newPlayer(t).think(t, setup, limits), newRebuildingPlayer(t).think(t, setup, limits)
		if got.Nodes != want.Nodes || !slices.Equal(got.Lines[0].PV, want.Lines[0].PV) {
			t.Errorf("%s: %d nodes with the incremental map, %d without", name, got.Nodes, want.Nodes)
		}
	}
}

func TestNodesAllocateNothing(t *testing.T) {
	p := newPlayer(t)
	s := p.rooted(t, middlegames(t, "makadaidai", 1)[0])
	node := wide(3, s.board.Quiets(nil)[0])
	search := func() {
		p.forget()
		if _, err := s.Search(node); err != nil {
			t.Fatal(err)
		}
	}
	// The one allocation is the line that is returned.
	if allocations := testing.AllocsPerRun(3, search); allocations > 1 || p.thread.Nodes < 1000 {
		t.Errorf("%v allocations a search, in %d nodes", allocations, p.thread.Nodes)
	}
}
