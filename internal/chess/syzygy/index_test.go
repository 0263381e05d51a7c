package syzygy

import (
	"math/rand/v2"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/lab/endings"
)

func indexOf(t *testing.T, pieces []piece, pos *chess.Position) (file int, index uint64) {
	p := placementOf(pos)
	if pieces[0] == pawn {
		file = leader(p[pawn]) & 7
		file = min(file, 7-file)
	}
	x, err := newIndexer(pieces, material(pos.Material()), 0, 1, file)
	if err != nil {
		t.Fatal(err)
	}
	index = x.index(&p)
	if index >= x.size {
		t.Fatalf("%s has index %d of %d", pos.FEN(), index, x.size)
	}
	return file, index
}

func TestOnlyMirrorImagesShareAnIndex(t *testing.T) {
	for name, pieces := range map[string][]piece{"KQvK": {queen, king, king | black}, "KPvK": {pawn, king, king | black}} {
		owners := map[[3]uint64]uint64{}
		for family := range endings.Families(name, true) {
			owner := family[0].Key()
			for i := range family {
				owner = min(owner, family[i].Key())
			}
			file, index := indexOf(t, pieces, &family[0])
			if _, mirrored := indexOf(t, pieces, &family[len(family)/2-1]); mirrored != index {
				t.Fatalf("%s and its image have indices %d and %d", family[0].FEN(), index, mirrored)
			}
			slot := [3]uint64{uint64(file), uint64(family[0].Side()), index}
			if other, taken := owners[slot]; taken && other != owner {
				t.Fatalf("%s shares index %d", family[0].FEN(), index)
			}
			owners[slot] = owner
		}
	}
}

func TestSevenPiecesStayInRange(t *testing.T) {
	const rook = queen - 1
	rng := rand.New(rand.NewPCG(7, 7))
	for name, pieces := range map[string][]piece{
		"KPPPPPvK": {pawn, pawn, pawn, pawn, pawn, king, king | black},
		"KPPvKRPP": {pawn, pawn, pawn | black, pawn | black, king, rook | black, king | black},
		"KRRRvKQQ": {king, king | black, rook, rook, rook, queen | black, queen | black},
		"KQRRvKQR": {queen, king, king | black, rook, rook, queen | black, rook | black},
	} {
		for range 2000 {
			pos := endings.Random(name, rng)
			indexOf(t, pieces, &pos)
		}
	}
}
