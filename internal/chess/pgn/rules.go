package pgn

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"brethren/internal/chess"
)

// These match the Variant tag, in lower case and with only its letters and digits.
var (
	chess960Names = regexp.MustCompile(`960|fisc|freestyle|frc|9lx|wildfr`)
	ordinaryNames = regexp.MustCompile(`^(chess|standard|std|normal|regular|orthodox|ordinary|classic(al)?|fide|none|default|` +
		`(from|custom|setup)(position|fen)?|thematic|odds|handicap|blindfold|untimed|` +
		`rapid|blitz|(ultra)?bullet|lightning|daily|correspondence)*$`)
	otherRules = regexp.MustCompile(`atomic|house|anti|suicide|giveaway|los(ers|ing)|horde|hill|koth|check|racing|duck|fog|dark|krieg|` +
		`capablanca|gothic|seirawan|grand|shatranj|makruk|shogi|xiangqi|janggi|placement|nocastl|torpedo|extinction|player|spell`)
	notAlphanumeric = regexp.MustCompile(`[^a-z0-9]`)
)

func simplified(variant string) string {
	return notAlphanumeric.ReplaceAllString(strings.ToLower(variant), "")
}

func isChessName(variant string) bool {
	return chess960Names.MatchString(simplified(variant)) || ordinaryNames.MatchString(simplified(variant))
}

// start returns the game's first position, under the rules that its tags imply.
func (g *Game) start(chess960 bool) (chess.Position, error) {
	variant := simplified(g.Tag("Variant"))
	notChess := &Error{g.Line, fmt.Errorf("the variant %.40q is not chess or Chess960", g.Tag("Variant"))}
	if otherRules.MatchString(variant) {
		return chess.Position{}, notChess
	}
	fen := cmp.Or(strings.TrimSpace(g.Tag("FEN")), chess.StartFEN)
	start, err := chess.ParseFEN(fen, chess960 || chess960Names.MatchString(variant) || chess.ShowsChess960(fen))
	if err != nil {
		return start, &Error{g.Line, fmt.Errorf("the FEN tag: %w", err)}
	}
	if as960, _ := chess.ParseFEN(fen, true); g.Tag("FEN") != "" && !start.Chess960() && countLegal(as960, g.Moves) > countLegal(start, g.Moves) {
		start = as960 // the game castles as only Chess960 allows
	}
	if !isChessName(variant) {
		if countLegal(start, g.Moves) < len(g.Moves) {
			return start, notChess
		}
		g.warn(g.Line, fmt.Errorf("the variant %.40q is unknown; its moves are legal in chess, so it is taken as chess", g.Tag("Variant")))
	}
	return start, nil
}
