package variant

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	maxCodeLength = 6
	maxValue      = 9999
)

// pieceEntry is a line of [pieces].
type pieceEntry struct {
	Kind
	promotesTo string
}

// parsePieceEntry reads "CODE Name: trait, trait".
func parsePieceEntry(text string) (pieceEntry, error) {
	var e pieceEntry
	head, traits, ok := strings.Cut(text, ":")
	e.Code, e.Name, _ = strings.Cut(strings.TrimSpace(head), " ")
	if !ok || e.Name == "" {
		return e, errors.New(`a piece is a code, a name, a colon and its moves, as in "R Rook: slide orthogonal"`)
	}
	if !isCode(e.Code) {
		return e, fmt.Errorf("the code %q must be 1 to %d letters from A to Z, the first a capital", e.Code, maxCodeLength)
	}
	for trait := range strings.SplitSeq(traits, ",") {
		if words := strings.Fields(trait); len(words) > 0 {
			if err := e.addTrait(strings.ToLower(words[0]), words[1:]); err != nil {
				return e, fmt.Errorf("%q: %w", strings.TrimSpace(trait), err)
			}
		}
	}
	if e.Moves == (Moves{}) {
		return e, fmt.Errorf("%s has no moves", e.Code)
	}
	if e.Anywhere && e.Moves != (Moves{Anywhere: true}) {
		return e, fmt.Errorf("%s moves anywhere, so it can have no other move", e.Code)
	}
	return e, nil
}

func isCode(text string) bool {
	for i, c := range text {
		if (c < 'A' || c > 'Z') && (i == 0 || c < 'a' || c > 'z') {
			return false
		}
	}
	return text != "" && len(text) <= maxCodeLength
}

func (e *pieceEntry) addTrait(word string, rest []string) error {
	switch word {
	case "step":
		return e.addSlide(1, rest)
	case "slide":
		return e.addLimitedSlide(rest)
	case "jump":
		set, err := parseDirections(rest)
		e.Jumps |= set
		return err
	case "hook":
		return e.addHook(rest)
	case "knight":
		return setFlag(&e.Knight, rest)
	case "lion":
		return setFlag(&e.Lion, rest)
	case "anywhere":
		return setFlag(&e.Anywhere, rest)
	case "royal":
		return setFlag(&e.Royal, rest)
	case "promotes":
		if len(rest) != 2 || !strings.EqualFold(rest[0], "to") || e.promotesTo != "" {
			return errors.New(`expected one "promotes to CODE"`)
		}
		e.promotesTo = rest[1]
		return nil
	case "value":
		value, err := strconv.Atoi(strings.Join(rest, " "))
		if err != nil || value < 1 || value > maxValue {
			return fmt.Errorf("a value is a whole number from 1 to %d", maxValue)
		}
		e.Value = value
		return nil
	}
	return errors.New("expected step, slide, jump, knight, hook, lion, anywhere, royal, promotes or value")
}

func setFlag(flag *bool, rest []string) error {
	if len(rest) > 0 {
		return fmt.Errorf("expected a comma before %q", rest[0])
	}
	*flag = true
	return nil
}

func (m *Moves) addLimitedSlide(words []string) error {
	if len(words) > 0 {
		if limit, err := strconv.Atoi(words[0]); err == nil {
			if limit < 1 || limit > Unlimited {
				return fmt.Errorf("a slide's limit must be from 1 to %d", Unlimited)
			}
			return m.addSlide(uint8(limit), words[1:])
		}
	}
	return m.addSlide(Unlimited, words)
}

func (m *Moves) addSlide(reach uint8, directions []string) error {
	set, err := parseDirections(directions)
	for d := range m.Reach {
		if set>>d&1 != 0 {
			m.Reach[d] = max(m.Reach[d], reach)
		}
	}
	return err
}

func (m *Moves) addHook(directions []string) error {
	set, err := parseDirections(directions)
	switch {
	case err != nil:
		return err
	case m.Hook != NoHook:
		return errors.New("a piece can have only one hook move")
	case set == orthogonal:
		m.Hook = OrthogonalHook
	case set == diagonal:
		m.Hook = DiagonalHook
	default:
		return errors.New(`expected "hook orthogonal" or "hook diagonal"`)
	}
	return nil
}

// Sets of directions, a bit for each.
const (
	orthogonal uint8 = 0x55
	diagonal   uint8 = 0xaa
)

func directionSet(word string) uint8 {
	switch strings.ToLower(word) {
	case "all":
		return orthogonal | diagonal
	case "orthogonal":
		return orthogonal
	case "diagonal":
		return diagonal
	}
	names := [...]string{
		forward: "f", back: "b", left: "l", right: "r",
		forwardLeft: "fl", forwardRight: "fr", backLeft: "bl", backRight: "br",
	}
	for d, name := range names {
		if strings.EqualFold(word, name) {
			return 1 << d
		}
	}
	return 0
}

func parseDirections(words []string) (uint8, error) {
	const known = "f, b, l, r, fl, fr, bl, br, orthogonal, diagonal and all"
	if len(words) == 0 {
		return 0, errors.New("it needs a direction; there are " + known)
	}
	var set uint8
	for _, word := range words {
		one := directionSet(word)
		if one == 0 {
			return 0, fmt.Errorf("%q is no direction; there are %s", word, known)
		}
		set |= one
	}
	return set, nil
}
