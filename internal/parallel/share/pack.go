package share

import (
	"encoding/binary"

	"brethren/internal/game"
)

// The packed sizes, in bytes.
const (
	MarkSize          = 12
	ProbeSize         = 9
	HistoryUpdateSize = 8
)

// PackMark appends a mark to a list.
func PackMark(packed []byte, mark Mark) []byte {
	packed = append(binary.LittleEndian.AppendUint64(packed, mark.Key), byte(mark.State), byte(mark.Depth))
	return binary.LittleEndian.AppendUint16(packed, uint16(mark.Score))
}

// UnpackMarks visits a list's marks. It skips invalid ones, and a partial one at the end.
func UnpackMarks(packed []byte, visit func(Mark)) {
	for ; len(packed) >= MarkSize; packed = packed[MarkSize:] {
		mark := Mark{
			Key: binary.LittleEndian.Uint64(packed), State: MarkState(packed[8]),
			Depth: game.Depth(packed[9]), Score: game.Score(int16(binary.LittleEndian.Uint16(packed[10:]))),
		}
		if mark.State < Refuted || mark.State == Refuted && !mark.Score.IsDecisive() {
			visit(mark)
		}
	}
}

// PackHistory appends a history update to a list.
func PackHistory(packed []byte, update HistoryUpdate) []byte {
	return binary.LittleEndian.AppendUint64(packed, uint64(update))
}

// UnpackHistory visits a list's history updates. It skips a partial one at the end.
func UnpackHistory(packed []byte, visit func(HistoryUpdate)) {
	for ; len(packed) >= HistoryUpdateSize; packed = packed[HistoryUpdateSize:] {
		visit(HistoryUpdate(binary.LittleEndian.Uint64(packed)))
	}
}

// PackProbe appends a probe to a list.
func PackProbe(packed []byte, probe Probe) []byte {
	return append(binary.LittleEndian.AppendUint64(packed, probe.Key), byte(probe.Depth))
}

// UnpackProbes visits a list's probes. It skips a partial one at the end.
func UnpackProbes(packed []byte, visit func(Probe)) {
	for ; len(packed) >= ProbeSize; packed = packed[ProbeSize:] {
		visit(Probe{Key: binary.LittleEndian.Uint64(packed), Depth: game.Depth(packed[8])})
	}
}
