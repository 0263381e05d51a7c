package variant

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"brethren/internal/textfile"
)

const (
	formatVersion = "1"
	minSize       = 3
	maxPieceTypes = 500
)

// line is a line of a definition, without its comment, and never blank.
type line struct {
	number int
	text   string
}

func (l line) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %w", l.number, fmt.Errorf(format, args...))
}

// section is a heading and the lines below it.
type section struct {
	heading line
	lines   []line
}

// Parse reads a definition file. An error names the line at fault.
func Parse(definition string) (*Variant, error) {
	lines, err := linesOf(definition)
	if err != nil {
		return nil, err
	}
	if err := checkFormat(lines); err != nil {
		return nil, err
	}
	header, pieces, setup, err := sectionsOf(lines)
	if err != nil {
		return nil, err
	}
	v := &Variant{Name: "this variant", Kinds: make([]Kind, 1), byCode: map[string]int{}}
	if err := v.readHeader(header); err != nil {
		return nil, err
	}
	if err := v.readPieces(pieces); err != nil {
		return nil, err
	}
	if err := v.readSetup(setup); err != nil {
		return nil, err
	}
	v.Salt = v.fingerprint()
	return v, nil
}

func linesOf(definition string) ([]line, error) {
	decoded, err := io.ReadAll(textfile.NewReader(strings.NewReader(definition)))
	if err != nil {
		return nil, fmt.Errorf("decoding the text: %w", err)
	}
	var lines []line
	for i, text := range strings.Split(string(decoded), "\n") {
		text, _, _ = strings.Cut(text, "#")
		if !utf8.ValidString(text) {
			return nil, line{number: i + 1}.errorf("the text is not UTF-8: save the file as UTF-8")
		}
		if words := strings.Fields(text); len(words) > 0 {
			lines = append(lines, line{i + 1, strings.Join(words, " ")})
		}
	}
	return lines, nil
}

func checkFormat(lines []line) error {
	first := line{number: 1}
	if len(lines) > 0 {
		first = lines[0]
	}
	version, ok := strings.CutPrefix(strings.ToLower(first.text), "format ")
	if !ok {
		return first.errorf(`a definition must start with "format %s"`, formatVersion)
	}
	if version != formatVersion {
		return first.errorf("the format is %q, and this version of the program reads format %s", version, formatVersion)
	}
	return nil
}

func sectionsOf(lines []line) (header, pieces, setup section, err error) {
	header.heading = lines[0]
	named := map[string]*section{"[pieces]": &pieces, "[setup]": &setup}
	current := &header
	for _, l := range lines[1:] {
		if !strings.HasPrefix(l.text, "[") {
			current.lines = append(current.lines, l)
			continue
		}
		current = named[strings.ToLower(l.text)]
		if current == nil {
			return header, pieces, setup, l.errorf("unknown section %q: there are [pieces] and [setup]", l.text)
		}
		if current.heading.number != 0 {
			return header, pieces, setup, l.errorf("%s began already on line %d", l.text, current.heading.number)
		}
		current.heading = l
	}
	for _, name := range []string{"[pieces]", "[setup]"} {
		if len(named[name].lines) == 0 {
			return header, pieces, setup, lines[len(lines)-1].errorf("the file ends, and %s is missing or empty", name)
		}
	}
	return header, pieces, setup, nil
}

func (v *Variant) readHeader(header section) error {
	seen := map[string]int{}
	for _, l := range header.lines {
		key, value, _ := strings.Cut(l.text, " ")
		key = strings.ToLower(key)
		switch {
		case seen[key] != 0:
			return l.errorf("%s was given already on line %d", key, seen[key])
		case key == "name" && value != "":
			v.Name = value
		case key == "board":
			if err := v.readSize(value); err != nil {
				return l.errorf("%w", err)
			}
		default:
			return l.errorf(`expected "name TEXT", "board FILESxRANKS" or a section, and found %q`, l.text)
		}
		seen[key] = l.number
	}
	if v.Files == 0 {
		return header.heading.errorf(`a line such as "board 17x17" must follow this one`)
	}
	return nil
}

func (v *Variant) readSize(text string) error {
	files, ranks, _ := strings.Cut(strings.NewReplacer(" ", "", "X", "x", "×", "x").Replace(text), "x")
	var filesErr, ranksErr error
	v.Files, filesErr = strconv.Atoi(files)
	v.Ranks, ranksErr = strconv.Atoi(ranks)
	if errors.Join(filesErr, ranksErr) != nil {
		return fmt.Errorf("the board's size must look like 17x17, not %q", text)
	}
	if min(v.Files, v.Ranks) < minSize || max(v.Files, v.Ranks) > MaxSize {
		return fmt.Errorf("the board is %dx%d, and each side must be from %d to %d", v.Files, v.Ranks, minSize, MaxSize)
	}
	return nil
}

// readPieces makes a kind for each line, and then one for each promotion.
func (v *Variant) readPieces(pieces section) error {
	if len(pieces.lines) > maxPieceTypes {
		return pieces.lines[maxPieceTypes].errorf("there may be at most %d types of piece", maxPieceTypes)
	}
	entries := make([]pieceEntry, len(pieces.lines))
	for i, l := range pieces.lines {
		entry, err := parsePieceEntry(l.text)
		if err != nil {
			return l.errorf("%w", err)
		}
		if earlier := v.byCode[entry.Code]; earlier != 0 {
			return l.errorf("the code %s was used already on line %d", entry.Code, pieces.lines[earlier-1].number)
		}
		entries[i] = entry
		v.add(entry.Kind)
	}
	for i, entry := range entries {
		if entry.promotesTo == "" {
			continue
		}
		target := v.byCode[entry.promotesTo]
		if target == 0 || target > len(entries) {
			return pieces.lines[i].errorf("%s promotes to %q, and no piece has that code", entry.Code, entry.promotesTo)
		}
		promoted := entries[target-1].Kind
		promoted.Code = "+" + entry.Code
		v.Kinds[i+1].Promoted = v.add(promoted)
	}
	v.estimateValues()
	return nil
}

func (v *Variant) add(kind Kind) int {
	v.byCode[kind.Code] = len(v.Kinds)
	v.Kinds = append(v.Kinds, kind)
	return len(v.Kinds) - 1
}

// readSetup takes either every rank, or the first player's camp alone.
func (v *Variant) readSetup(setup section) error {
	rows := len(setup.lines)
	whole := rows == v.Ranks
	if !whole && rows > v.Ranks/2 {
		return setup.heading.errorf("the set-up has %d ranks: give all %d, or the first player's camp of at most %d", rows, v.Ranks, v.Ranks/2)
	}
	squares := make([]Piece, v.Files*v.Ranks)
	for i, l := range setup.lines {
		row, err := v.readRow(l.text)
		if err != nil {
			return l.errorf("%w", err)
		}
		copy(squares[(rows-1-i)*v.Files:], row)
	}
	if !whole {
		for i, piece := range squares[:rows*v.Files] {
			if piece != 0 {
				squares[len(squares)-1-i] = piece ^ 1
			}
		}
	}
	v.Start = Placement{Pieces: squares}
	if !v.HasRoyal(v.Start, White) || !v.HasRoyal(v.Start, Black) {
		return setup.heading.errorf("each side needs a royal piece in the set-up")
	}
	if err := v.checkHookMovers(v.Start); err != nil {
		return setup.heading.errorf("%w", err)
	}
	return nil
}

func (v *Variant) readRow(text string) ([]Piece, error) {
	items := strings.Fields(text)
	if len(items) != v.Files {
		return nil, fmt.Errorf("the rank has %d squares, and the board has %d files", len(items), v.Files)
	}
	row := make([]Piece, len(items))
	for file, item := range items {
		if item == "." {
			continue
		}
		var err error
		row[file], err = v.parsePiece(item)
		if err != nil {
			return nil, err
		}
	}
	return row, nil
}
