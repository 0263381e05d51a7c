package syzygy

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
)

// A file ends in a checksum of the rest. Each chunk of 16 MiB gets CityHash 1.0.3's 256-bit CRC hash, and
// the checksum is the 128-bit hash of those. Only files of one chunk are verified, since reading a larger
// file whole would cost more than probing it.
const checksumChunk = 1 << 24

// CityHash's multipliers.
const (
	city0    = 0xc3a5c85c97cb3127
	city1    = 0xb492b66fbe98f273
	city3    = 0xc949d7c7509e6557
	cityPair = 0x9ddfea08eb382d69
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// intact reports whether a file of one chunk matches its checksum.
func intact(data []byte) bool {
	body, sum := data[:len(data)-checksumSize], data[len(data)-checksumSize:]
	low, high := foldDigest(digest(body))
	return low == word(sum, 0) && high == word(sum, 1)
}

func word(data []byte, i int) uint64 { return binary.LittleEndian.Uint64(data[8*i:]) }

func shiftMix(x uint64) uint64 { return x ^ x>>47 }

func mixPair(x, y uint64) uint64 { return shiftMix((y^shiftMix((x^y)*cityPair))*cityPair) * cityPair }

const (
	rowSize   = 40 // a word for each of the five lanes
	roundSize = 6 * rowSize
)

// lanes is the hash's state: a ring of six words, of which the first five each feed a CRC. Their values
// are buffered, because the CRC is faster on long inputs.
type lanes struct {
	ring    [6]uint64
	crc     [5]uint32
	pending [5][1024]byte
	filled  int
}

func (l *lanes) absorb(row []byte, multiplier uint64, twist int) {
	first := l.ring[0]
	for i, turn := range [...]int{41, 27, 41, 33, 25} {
		l.ring[i] = bits.RotateLeft64(l.ring[i+1], -(turn^twist))*multiplier + word(row, i)
		binary.LittleEndian.PutUint64(l.pending[i][l.filled:], l.ring[i])
	}
	l.ring[5] = first
	l.filled += 8
	if l.filled == len(l.pending[0]) {
		l.flush()
	}
}

func (l *lanes) flush() {
	for i := range l.crc {
		l.crc[i] = ^crc32.Update(^l.crc[i], castagnoli, l.pending[i][:l.filled])
	}
	l.filled = 0
}

// digest is the 256-bit hash.
func digest(data []byte) [4]uint64 {
	var seed uint32
	if len(data) < roundSize {
		seed = ^uint32(len(data))
		data = append(make([]byte, 0, roundSize), data...)[:roundSize]
	}
	size := uint64(len(data))
	second := word(data, 12) + city0
	salt := [2]uint64{mixPair(second, size), word(data, 15)*city0 + size}
	l := lanes{
		ring: [6]uint64{word(data, 7) + city0, second, salt[0], salt[1], word(data, 23) + uint64(seed), salt[0] + salt[1]},
		crc:  [5]uint32{seed},
	}
	inRounds := len(data) / roundSize * roundSize
	for at := 0; at < len(data); at += rowSize {
		if at < inRounds && at/rowSize%2 == 0 {
			l.absorb(data[at:], 1, 1)
		} else {
			l.absorb(data[min(at, len(data)-rowSize):], city0, 0)
		}
	}
	l.flush()
	return l.finish(salt)
}

func (l *lanes) finish(salt [2]uint64) (out [4]uint64) {
	early := uint64(l.crc[1])<<32 + uint64(l.crc[2])
	late := uint64(l.crc[3])<<32 + uint64(l.crc[4])
	mixed := [4]uint64{
		mixPair(l.ring[0], late),
		l.ring[1] + early,
		mixPair(l.ring[2], uint64(l.crc[0])) + uint64(l.crc[3]),
		mixPair(l.ring[3], l.ring[4]+salt[0]),
	}
	late += l.ring[4]
	outer := mixPair(mixed[0], mixed[3]) + late
	inner := mixPair(mixed[1], mixed[2]) + mixed[0]
	tail := mixPair(late, uint64(l.crc[3])+mixPair(early, l.ring[5])) + mixed[2]

	out[0] = outer + inner + tail + early
	carry := shiftMix((mixed[0]+tail)*city0)*city0 + mixed[1]
	out[1] = out[0] + carry + salt[1]
	carry = shiftMix(carry*city0)*city0 + mixed[2]
	out[2] = out[1] + carry
	out[3] = out[2] + shiftMix((carry+outer)*city0)*city0
	return out
}

// foldDigest is the 128-bit hash of one digest.
func foldDigest(d [4]uint64) (low, high uint64) {
	const rest = 16 // bytes, after the two words that seed it
	seed := shiftMix((d[0]^city3)*city1) * city1
	body := mixPair(d[2], bits.RotateLeft64(d[3]+rest, -rest)) ^ d[3]
	x := mixPair(seed, d[1]*city1+body)
	y := mixPair(shiftMix(seed+d[2]), d[1])
	return x ^ y, mixPair(y, x)
}
