package uciclient

import (
	"strconv"
	"strings"
)

// Info is one info line. What the line leaves out is zero, but MultiPV is 1.
type Info struct {
	Depth, SelDepth int
	MultiPV         int

	HasScore   bool
	IsMate     bool
	Score      int // centipawns for the side to move, or moves to mate if IsMate
	LowerBound bool
	UpperBound bool

	Nodes         uint64
	TablebaseHits uint64
	PV            []string
	Text          string // of "info string"
}

// parseInfo reads what follows "info". As UCI asks, it skips the words that it has no use for.
func parseInfo(rest string) Info {
	info := Info{MultiPV: 1}
	var word string
	number := func() int64 {
		word, rest = nextWord(rest)
		value, _ := strconv.ParseInt(word, 10, 64) // nonsense counts as absent
		return value
	}
	for rest != "" {
		word, rest = nextWord(rest)
		switch word {
		case "depth":
			info.Depth = int(number())
		case "seldepth":
			info.SelDepth = int(number())
		case "multipv":
			info.MultiPV = max(1, int(number()))
		case "cp", "mate":
			info.HasScore, info.IsMate = true, word == "mate"
			info.Score = int(number())
		case "lowerbound":
			info.LowerBound = true
		case "upperbound":
			info.UpperBound = true
		case "nodes":
			info.Nodes = uint64(max(0, number()))
		case "tbhits":
			info.TablebaseHits = uint64(max(0, number()))
		case "pv":
			info.PV, rest = leadingMoves(rest)
		case "string":
			info.Text, rest = strings.TrimSpace(rest), ""
		}
	}
	return info
}

// leadingMoves takes words up to the next keyword: only moves have digits.
func leadingMoves(text string) (moves []string, rest string) {
	for {
		word, after := nextWord(text)
		if !strings.ContainsAny(word, "0123456789") {
			return moves, text
		}
		moves, text = append(moves, word), after
	}
}

func nextWord(text string) (word, rest string) {
	start := 0
	for start < len(text) && text[start] <= ' ' {
		start++
	}
	end := start
	for end < len(text) && text[end] > ' ' {
		end++
	}
	return text[start:end], text[end:]
}
