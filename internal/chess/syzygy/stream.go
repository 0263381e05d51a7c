package syzygy

import (
	"encoding/binary"
	"errors"
	"math"
)

// stream is a compressed sequence of values. A symbol is a value or a pair of
// symbols; symbols are written in a canonical Huffman code, in blocks of one
// size; and a sparse directory tells roughly which block holds an index.
//
// Every loop here ends whatever the bytes are. A damaged stream at worst indexes
// a slice out of range, which Tables.read turns into an error.
type stream struct {
	flags    byte
	constant int // the only value, with flagConstant

	blockShift, strideShift uint
	blocks, paddedBlocks    uint64

	shortest uint
	codes    []codeLength          // from the shortest
	guesses  [1 << guessBits]uint8 // by a code's first bits: the least place in codes that it can have
	symbols  []symbol

	directory []byte // for the middle of each stride: its block (4 bytes) and place there (2)
	lengths   []byte // for each block: its number of values less one (2 bytes)
	data      []byte

	unpacked []uint16 // every value, if unpack was called
}

// The bits of stream.flags. All but the last are for DTZ.
const (
	flagBlackToMove = 1 << iota
	flagMapped
	flagWinPlies
	flagLossPlies
	flagWideMap
	flagConstant = 128
)

// codeLength describes the codes of one length. Longer codes are lower numbers.
type codeLength struct {
	least  uint64 // the lowest code, in the top bits
	symbol int    // what that code stands for
}

type symbol struct {
	left, right uint16 // a leaf's value is in left
	span        int32  // the number of values that it stands for
}

const (
	leaf        = 0xfff // in symbol.right
	maxSpan     = 1 << 16
	maxShift    = 40
	maxCodeBits = 56
	guessBits   = 10
)

var errCode = errors.New("its compression tables are invalid")

func (s *stream) readHeader(c *cursor) error {
	s.flags = c.byte()
	if s.flags&flagConstant != 0 {
		s.constant = int(c.byte())
		return nil
	}
	s.blockShift, s.strideShift = uint(c.byte()), uint(c.byte())
	padding := uint64(c.byte())
	s.blocks = uint64(binary.LittleEndian.Uint32(c.take(4)))
	s.paddedBlocks = s.blocks + padding
	longest, shortest := uint(c.byte()), uint(c.byte())
	if s.blockShift > 24 || s.strideShift == 0 || s.strideShift > maxShift || shortest == 0 || shortest > longest || longest > maxCodeBits {
		return errCode
	}
	s.readCodes(c, shortest, longest)
	return s.readSymbols(c)
}

func (s *stream) readCodes(c *cursor, shortest, longest uint) {
	s.shortest = shortest
	s.codes = make([]codeLength, longest-shortest+1)
	for i := range s.codes {
		s.codes[i].symbol = c.uint16()
	}
	var least uint64
	for i := len(s.codes) - 2; i >= 0; i-- {
		least = (least + uint64(s.codes[i].symbol-s.codes[i+1].symbol)) / 2
		s.codes[i].least = least << (64 - shortest - uint(i))
	}
	for first := range s.guesses {
		s.guesses[first] = uint8(s.lengthOf(uint64(first+1)<<(64-guessBits)-1, 0))
	}
}

// lengthOf returns the index in s.codes of the code in a window's top bits. It starts looking at index i.
func (s *stream) lengthOf(window uint64, i int) int {
	for window < s.codes[i].least {
		i++
	}
	return i
}

func (s *stream) readSymbols(c *cursor) error {
	s.symbols = make([]symbol, c.uint16())
	for i := range s.symbols {
		b := c.take(3)
		s.symbols[i].left = uint16(b[0]) | uint16(b[1]&15)<<8
		s.symbols[i].right = uint16(b[1]>>4) | uint16(b[2])<<4
	}
	c.take(uint64(len(s.symbols) & 1))
	for i := range s.symbols {
		if s.measure(uint16(i)) > maxSpan {
			return errCode
		}
	}
	return nil
}

// measure computes a symbol's span. A symbol that contains itself gets more than maxSpan.
func (s *stream) measure(i uint16) int32 {
	if int(i) >= len(s.symbols) {
		return maxSpan + 1
	}
	sym := &s.symbols[i]
	switch {
	case sym.span != 0:
	case sym.right == leaf:
		sym.span = 1
	default:
		sym.span = maxSpan + 1
		sym.span = min(s.measure(sym.left)+s.measure(sym.right), maxSpan+1)
	}
	return sym.span
}

// strides is the number of entries in the directory of size values.
func (s *stream) strides(size uint64) uint64 {
	if s.flags&flagConstant != 0 {
		return 0
	}
	return (size + 1<<s.strideShift - 1) >> s.strideShift
}

func (s *stream) value(index uint64) int {
	if s.flags&flagConstant != 0 {
		return s.constant
	}
	if s.unpacked != nil {
		return int(s.unpacked[index])
	}
	block, place := s.locate(index)
	sym, place := s.decode(s.data[uint64(block)<<s.blockShift:], place)
	for sym.right != leaf {
		left := s.symbols[sym.left]
		if place < int(left.span) {
			sym = left
		} else {
			sym, place = s.symbols[sym.right], place-int(left.span)
		}
	}
	return int(sym.left)
}

// locate finds the block that holds an index, and its place there.
func (s *stream) locate(index uint64) (block, place int) {
	entry := s.directory[6*(index>>s.strideShift):][:6]
	stride := 1 << s.strideShift
	block = int(binary.LittleEndian.Uint32(entry))
	place = int(binary.LittleEndian.Uint16(entry[4:])) + int(index)&(stride-1) - stride/2
	for place < 0 {
		block--
		place += s.blockLength(block)
	}
	for place >= s.blockLength(block) {
		place -= s.blockLength(block)
		block++
	}
	return block, place
}

func (s *stream) blockLength(block int) int {
	return int(binary.LittleEndian.Uint16(s.lengths[2*block:])) + 1
}

// decode finds the symbol that covers a place in a block, and the place in it.
func (s *stream) decode(block []byte, place int) (symbol, int) {
	for at := uint(0); ; {
		sym, width := s.symbolAt(block, at)
		if place < int(sym.span) {
			return sym, place
		}
		place -= int(sym.span)
		at += width
	}
}

// symbolAt decodes the symbol that starts at a bit. It may read a few bytes past the block, which is safe
// because every file ends in a checksum.
func (s *stream) symbolAt(block []byte, at uint) (_ symbol, width uint) {
	window := binary.BigEndian.Uint64(block[at/8:]) << (at % 8)
	i := s.lengthOf(window, int(s.guesses[window>>(64-guessBits)]))
	width = s.shortest + uint(i)
	offset := (window - s.codes[i].least) >> (64 - width)
	return s.symbols[s.codes[i].symbol+int(min(offset, math.MaxUint16))], width
}

// unpack decodes all of a stream's values, of which there are size.
func (s *stream) unpack(size uint64) {
	if s.flags&flagConstant != 0 {
		return
	}
	values := make([]uint16, 0, size)
	for block := 0; uint64(len(values)) < size; block++ {
		data, end := s.data[uint64(block)<<s.blockShift:], len(values)+s.blockLength(block)
		for at := uint(0); len(values) < end; {
			sym, width := s.symbolAt(data, at)
			values, at = s.expand(values, sym), at+width
		}
		values = values[:end] // the last symbol may run over
	}
	s.unpacked = values
}

func (s *stream) expand(values []uint16, sym symbol) []uint16 {
	for ; sym.right != leaf; sym = s.symbols[sym.right] {
		values = s.expand(values, s.symbols[sym.left])
	}
	return append(values, sym.left)
}
