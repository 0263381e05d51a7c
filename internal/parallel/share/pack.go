package share

import (
	"encoding/binary"

	"brethren/internal/game"
)

const (
	markSize   = 12
	probeSize  = 9
	lessonSize = 8
)

// PackMark appends a mark to a list.
func PackMark(packed []byte, mark Mark) []byte {
	packed = append(binary.LittleEndian.AppendUint64(packed, mark.Key), byte(mark.State), byte(mark.Depth))
	return binary.LittleEndian.AppendUint16(packed, uint16(mark.Score))
}

// UnpackMarks visits a list's whole marks, but for those that no search could have made.
func UnpackMarks(packed []byte, visit func(Mark)) {
	for ; len(packed) >= markSize; packed = packed[markSize:] {
		mark := Mark{
			Key: binary.LittleEndian.Uint64(packed), State: MarkState(packed[8]),
			Depth: game.Depth(packed[9]), Score: game.Score(int16(binary.LittleEndian.Uint16(packed[10:]))),
		}
		if mark.State < Refuted || mark.State == Refuted && !mark.Score.IsDecisive() {
			visit(mark)
		}
	}
}

// PackHistory appends a lesson to a list.
func PackHistory(packed []byte, lesson HistoryUpdate) []byte {
	return binary.LittleEndian.AppendUint64(packed, uint64(lesson))
}

// UnpackHistory visits a list's whole lessons.
func UnpackHistory(packed []byte, visit func(HistoryUpdate)) {
	for ; len(packed) >= lessonSize; packed = packed[lessonSize:] {
		visit(HistoryUpdate(binary.LittleEndian.Uint64(packed)))
	}
}

// PackProbe appends a probe to a list.
func PackProbe(packed []byte, probe Probe) []byte {
	return append(binary.LittleEndian.AppendUint64(packed, probe.Key), byte(probe.Depth))
}

// UnpackProbes visits a list's whole probes.
func UnpackProbes(packed []byte, visit func(Probe)) {
	for ; len(packed) >= probeSize; packed = packed[probeSize:] {
		visit(Probe{Key: binary.LittleEndian.Uint64(packed), Depth: game.Depth(packed[8])})
	}
}
