package uciclient

import (
	"strconv"
	"strings"
	"time"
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
	WDL        [3]int // per thousand

	Nodes, NPS    uint64
	TablebaseHits uint64
	HashFull      int
	Time          time.Duration
	CurrentMove   string
	PV            []string
	Text          string // of "info string"
}

// parseInfo reads what follows "info". As UCI asks, it skips unknown words.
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
		case "wdl":
			info.WDL = [3]int{int(number()), int(number()), int(number())}
		case "nodes":
			info.Nodes = uint64(max(0, number()))
		case "nps":
			info.NPS = uint64(max(0, number()))
		case "tbhits":
			info.TablebaseHits = uint64(max(0, number()))
		case "hashfull":
			info.HashFull = int(number())
		case "time":
			info.Time = time.Duration(number()) * time.Millisecond
		case "currmove":
			info.CurrentMove, rest = nextWord(rest)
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
