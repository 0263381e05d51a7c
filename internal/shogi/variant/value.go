package variant

// A piece's value is estimated from how many squares it reaches on a partly filled board. All
// arithmetic is in integers, so that workers on different processors get the same values.
const (
	baseValue        = 40   // of any piece
	squareValue      = 40   // of reaching one square, sideways
	openPercent      = 80   // the chance that a slide gets past a square
	turnPercent      = 55   // of a second leg's squares, those that the other route misses
	lionBonus        = 1200 // for capturing twice, or without staying
	anywhereValue    = 4000
	royalBonus       = 1500 // what a spare royal piece is worth
	promotionPercent = 12   // the share of a promotion's gain that the unpromoted piece is credited with
	demotionPercent  = 55   // the same, where promotion loses value
)

// directionPercent favours moves towards the enemy.
var directionPercent = [8]int{
	forward: 150, forwardLeft: 140, forwardRight: 140,
	left: 100, right: 100,
	back: 80, backLeft: 70, backRight: 70,
}

// estimateValues gives a value to each kind whose definition has none.
func (v *Variant) estimateValues() {
	size := (v.Files + v.Ranks) / 2
	// Go backwards: promoted kinds come last, and the other kinds' values depend on theirs.
	for i := len(v.Kinds) - 1; i > 0; i-- {
		kind := &v.Kinds[i]
		if kind.Value != 0 {
			continue
		}
		kind.Value = baseValue + mobilityValue(&kind.Moves, size)
		if kind.Royal {
			kind.Value += royalBonus
		}
		if kind.Promoted == 0 {
			continue
		}
		if change := v.Kinds[kind.Promoted].Value - kind.Value; change > 0 {
			kind.Value += change * promotionPercent / 100
		} else {
			kind.Value += change * demotionPercent / 100
		}
	}
}

func mobilityValue(m *Moves, size int) int {
	if m.Anywhere {
		return anywhereValue
	}
	longest := size * 2 / 3
	squares := 0 // in hundredths
	for d, weight := range directionPercent {
		reach := min(int(m.Reach[d]), longest)
		ray := raySquares(reach)
		switch {
		case m.Hook == OrthogonalHook && d%2 == 0, m.Hook == DiagonalHook && d%2 == 1:
			ray = raySquares(longest)
			ray += (ray - 100) * 2 * ray / 100 * turnPercent / 100
		case m.Lion:
			ray = 300 + max(0, ray-raySquares(2))
		case m.Jumps>>d&1 != 0 && reach < 2:
			ray += 100
		}
		squares += ray * weight / 100
	}
	if m.Knight && !m.Lion {
		squares += 2 * directionPercent[forwardLeft]
	}
	if m.Lion {
		return squares*squareValue/100 + lionBonus
	}
	return squares * squareValue / 100
}

// raySquares is how many squares a slide reaches on average, in hundredths.
func raySquares(reach int) int {
	sum, chance := 0, 100
	for range reach {
		sum += chance
		chance = chance * openPercent / 100
	}
	return sum
}
