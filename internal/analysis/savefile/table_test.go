package savefile

import (
	"strings"
	"testing"

	"brethren/hashtable"
	"brethren/internal/game"
)

func TestTheFirstReleasesTableKeepsItsMovesButNoDraws(t *testing.T) {
	var moves, bounds int
	err := hashtable.Unpack([]byte(strings.Join(entriesOf(t, "testdata/e4-v1.save"), "")), func(entry *hashtable.Entry) {
		if entry.Bound&game.Lower != 0 && entry.Score <= game.Draw || entry.Bound&game.Upper != 0 && entry.Score >= game.Draw {
			t.Errorf("a draw may have caused %+v", *entry)
		}
		if entry.Move != game.NoMove {
			moves++
		}
		if entry.Bound != game.NoBound {
			bounds++
		}
	})
	if err != nil || moves < 10 || bounds < 10 {
		t.Errorf("%d moves and %d bounds are left: %v", moves, bounds, err)
	}
}
