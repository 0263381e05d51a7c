package uci

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"brethren/internal/api"
)

// command is a line of input: its first known word, and what follows.
type command struct{ name, rest string }

// Pseudo-commands, which no line of input can name.
const (
	unknown    = "<unknown>"
	tooLong    = "<too long>"
	endOfInput = "<end>"
)

var commandNames = []string{
	"uci", "debug", "isready", "setoption", "register", "ucinewgame", "position", "go", "stop", "ponderhit", "quit",
	"d", "save", "load",
}

// parseCommand skips unknown words before a command, as the protocol asks. Our
// own commands count only as the first word, since they touch files.
func parseCommand(line string) command {
	line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	known := commandNames
	for rest := line; rest != ""; known = commandNames[:slices.Index(commandNames, "d")] {
		word := rest
		if end := strings.IndexAny(rest, " \t"); end >= 0 {
			word = rest[:end]
		}
		rest = strings.TrimSpace(rest[len(word):])
		if slices.Contains(known, word) {
			return command{word, rest}
		}
	}
	if line == "" {
		return command{}
	}
	return command{unknown, line}
}

var optionPattern = regexp.MustCompile(`^name\s+(.*?)(?:\s+value(?:\s+(.*))?)?$`)

// parseOption keeps the spaces inside a value, which may be a path.
func parseOption(text string) (name, value string) {
	match := optionPattern.FindStringSubmatch(text)
	if match == nil {
		return "", ""
	}
	return strings.Join(strings.Fields(match[1]), " "), match[2]
}

func parsePosition(text string) (fen string, moves []string, err error) {
	words := strings.Fields(text)
	if at := slices.Index(words, "moves"); at >= 0 {
		words, moves = words[:at], words[at+1:]
	}
	switch {
	case len(words) == 1 && words[0] == "startpos":
		return "", moves, nil
	case len(words) > 1 && words[0] == "fen":
		return strings.Join(words[1:], " "), moves, nil
	}
	return "", nil, errors.New("position takes startpos or fen <FEN>, then perhaps moves <moves>")
}

// goCommand is the arguments of go.
type goCommand struct {
	api.Limits
	searchMoves []string
	perft       *int
}

var goNumbers = []string{"wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime", "perft"}

// badGoMS is the time for a go whose only limits could not be read: it must
// still get its bestmove.
const badGoMS = 100

// parseGo returns a usable command even with an error.
func parseGo(text string) (c goCommand, err error) {
	numbers := map[string]int64{}
	inMoves := false
	for words := strings.Fields(text); len(words) > 0; words = words[1:] {
		switch word := words[0]; {
		case word == "searchmoves":
			inMoves = true
		case word == "infinite":
			c.Infinite, inMoves = true, false
		case word == "ponder":
			c.Ponder, inMoves = true, false
		case slices.Contains(goNumbers, word):
			inMoves = false
			if number, ok := parseNumber(words[1:]); ok {
				numbers[word], words = number, words[1:]
			} else {
				err = fmt.Errorf("go %s needs a number", word)
			}
		case inMoves:
			c.searchMoves = append(c.searchMoves, word)
		default:
			err = cmp.Or(err, fmt.Errorf("go does not know %.40q", word))
		}
	}
	c.setLimits(numbers)
	switch {
	case c.Infinite:
		c.Limits = api.Limits{Infinite: true}
	case c.None() && err != nil:
		c.TimeMS = badGoMS
	case c.None():
		c.Infinite = true
	}
	return c, err
}

// parseNumber takes fractions too, which some GUIs send, and clamps huge values.
func parseNumber(words []string) (int64, bool) {
	if len(words) == 0 {
		return 0, false
	}
	const most = 1e15
	number, err := strconv.ParseFloat(words[0], 64)
	return int64(min(max(number, -most), most)), err == nil && !math.IsNaN(number)
}

// setLimits treats a limit of zero or less as the smallest limit, not as no limit.
func (c *goCommand) setLimits(numbers map[string]int64) {
	limit := func(name string, most int64) int64 {
		if number, ok := numbers[name]; ok {
			return min(max(number, 1), most)
		}
		return 0
	}
	const mostPlies = 1000
	c.TimeMS, c.Nodes = limit("movetime", api.MaxTimeMS), uint64(limit("nodes", 1<<62))
	c.Depth, c.Mate = int(limit("depth", mostPlies)), int(limit("mate", mostPlies))
	if depth, ok := numbers["perft"]; ok {
		c.perft = new(int(min(depth, mostPlies)))
	}
	white, hasWhite := numbers["wtime"]
	black, hasBlack := numbers["btime"]
	switch {
	case !hasWhite && !hasBlack:
		return
	case !hasWhite:
		white = black
	case !hasBlack:
		black = white
	}
	c.Clock = &api.Clock{
		WhiteMS: white, BlackMS: black, WhiteIncrementMS: numbers["winc"], BlackIncrementMS: numbers["binc"],
		MovesToGo: int(min(max(numbers["movestogo"], 0), mostPlies)),
	}
}
