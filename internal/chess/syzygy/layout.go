package syzygy

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// kind tells WDL files from DTZ files.
type kind int

const (
	wdlFile kind = iota
	dtzFile
)

var (
	extensions = [...]string{wdlFile: ".rtbw", dtzFile: ".rtbz"}
	magics     = [...][]byte{wdlFile: {0x71, 0xe8, 0x23, 0x5d}, dtzFile: {0xd7, 0x66, 0x0c, 0xa5}}

	errCut = errors.New("it is cut short")
)

const (
	blockAlignment = 64
	checksumSize   = 16
)

// layout is a file's parsed header. It points into the file's bytes.
type layout struct {
	material material // with the colours as stored
	// parts has one part for each side to move (DTZ: for only one side) and,
	// with pawns, for each of the four files that the leading pawn may be on.
	parts []part
	sides int
}

type part struct {
	indexer
	stream
	// distances map a DTZ stream's values to distances, for wins, losses, cursed wins and blessed losses.
	distances [4][]byte
}

// cursor reads a header. Past the end it panics with errCut: see Tables.read.
type cursor struct {
	data []byte
	at   uint64
}

func (c *cursor) take(n uint64) []byte {
	if n > uint64(len(c.data))-c.at {
		panic(errCut)
	}
	c.at += n
	return c.data[c.at-n : c.at : c.at]
}

func (c *cursor) byte() byte     { return c.take(1)[0] }
func (c *cursor) uint16() int    { return int(binary.LittleEndian.Uint16(c.take(2))) }
func (c *cursor) align(n uint64) { c.take(-c.at % n) }

func parseLayout(data []byte, k kind, named material) (*layout, error) {
	c := &cursor{data: data[:len(data)-checksumSize]}
	if !bytes.Equal(c.take(4), magics[k]) {
		return nil, errors.New("it is not a Syzygy table")
	}
	c.byte() // repeats what the name says: whether the sides differ, and have pawns
	l := &layout{sides: 1}
	if k == wdlFile && named != named.swapped() {
		l.sides = 2
	}
	if err := l.readPieces(c, named); err != nil {
		return nil, err
	}
	c.align(2)
	for i := range l.parts {
		if err := l.parts[i].readHeader(c); err != nil {
			return nil, err
		}
	}
	if k == dtzFile {
		l.readDistances(c)
	}
	for i := range l.parts {
		p := &l.parts[i]
		p.directory = c.take(6 * p.strides(p.size))
	}
	for i := range l.parts {
		l.parts[i].lengths = c.take(2 * l.parts[i].paddedBlocks)
	}
	for i := range l.parts {
		p := &l.parts[i]
		c.align(blockAlignment)
		p.data = data[c.at:]
		c.take(p.blocks << p.blockShift)
	}
	return l, nil
}

// readPieces reads the order of the pieces and groups. Each byte has one nibble for each side to move.
func (l *layout) readPieces(c *cursor, named material) error {
	files, places := 1, uint64(1)
	if named.hasPawns() {
		files = 4
	}
	if named.count(pawn) > 0 && named.count(pawn|black) > 0 {
		places = 2
	}
	for file := range files {
		order, packed := c.take(places), c.take(uint64(named.pieces()))
		for side := range l.sides {
			nibble := func(b byte) int { return int(b >> (4 * side) & 15) }
			pieces := make([]piece, len(packed))
			var stored material
			for i, b := range packed {
				pieces[i] = piece(nibble(b))
				stored += one(pieces[i])
			}
			if len(l.parts) == 0 {
				l.material = stored
			}
			if stored != l.material || stored != named && stored != named.swapped() {
				return errors.New("it holds other pieces than its name says")
			}
			x, err := newIndexer(pieces, stored, nibble(order[0]), nibble(order[places-1]), file)
			if err != nil {
				return err
			}
			l.parts = append(l.parts, part{indexer: x})
		}
	}
	return nil
}

func (l *layout) readDistances(c *cursor) {
	for i := range l.parts {
		p := &l.parts[i]
		if p.flags&flagMapped == 0 {
			continue
		}
		for j := range p.distances {
			if p.flags&flagWideMap == 0 {
				p.distances[j] = c.take(uint64(c.byte()))
			} else {
				c.align(2)
				p.distances[j] = c.take(2 * uint64(c.uint16()))
			}
		}
	}
	c.align(2)
}

// orient finds a position's part, and turns the position to the stored colours.
// A table with the same pieces on both sides holds only White to move.
func (l *layout) orient(p *placement, m material, blackToMove bool) (_ *part, storedBlackToMove bool) {
	if m != l.material || blackToMove && m == m.swapped() {
		*p, blackToMove = p.swapped(), !blackToMove
	}
	i := 0
	if m.hasPawns() {
		file := leader(p[l.parts[0].pieces[0]]) & 7
		i = min(file, 7-file) * l.sides
	}
	if blackToMove {
		i += l.sides - 1
	}
	return &l.parts[i], blackToMove
}

// orientDTZ is orient for a DTZ file. It also reports whether the file holds the position's side to move.
func (l *layout) orientDTZ(p *placement, m material, blackToMove bool) (_ *part, held bool) {
	part, blackToMove := l.orient(p, m, blackToMove)
	return part, blackToMove == (part.flags&flagBlackToMove != 0) || m == m.swapped() && !m.hasPawns()
}

// distance turns a DTZ stream's value into plies, for a position that is not drawn.
func (p *part) distance(value int, outcome WDL) int {
	if p.flags&flagMapped != 0 {
		list := p.distances[[...]int{Win - Loss: 0, 0: 1, CursedWin - Loss: 2, BlessedLoss - Loss: 3}[outcome-Loss]]
		if p.flags&flagWideMap == 0 {
			value = int(list[value])
		} else {
			value = int(binary.LittleEndian.Uint16(list[2*value:]))
		}
	}
	inPlies := outcome == Win && p.flags&flagWinPlies != 0 || outcome == Loss && p.flags&flagLossPlies != 0
	if !inPlies {
		value *= 2
	}
	return value
}
