package batch

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/chess/epd"
	"brethren/internal/game/variants"
)

// records reads the input as EPD, or a list of FENs.
func (f *Analysis) records(input io.Reader) func() (item, error) {
	reader := epd.NewReader(input)
	reader.KeepComments = true
	return func() (item, error) {
		record, err := reader.Next()
		var fault *epd.Error
		if err != nil && !errors.As(err, &fault) {
			return item{}, err
		}
		if record.Position == "" {
			return f.copied(record.Line, record.Text+"\n", err), nil
		}
		position := f.Search.Position
		position.FEN = record.FEN()
		position.Chess960 = position.Chess960 || chess.ShowsChess960(position.FEN)
		if _, _, err := variants.Read(position); err != nil {
			return f.copied(record.Line, record.Text+"\n", &epd.Error{Line: record.Line, Err: err}), nil
		}
		it := item{line: record.Line, positions: []api.Position{position}, results: make([]api.Report, 1), text: record.Text}
		it.render = func() string { return annotateRecord(record, it.results[0]).String() + "\n" }
		if f.JSON {
			it.text = record.Value("id")
			it.render = func() string { return jsonLine(result{Report: it.results[0], Line: record.Line, Name: it.text}) }
		}
		return it, nil
	}
}

// annotateRecord adds a result to a record. An existing dm stays unless a mate was found.
func annotateRecord(record epd.Record, report api.Report) epd.Record {
	record.Delete("ce")
	record.Delete("pv")
	record.Set("acd", strconv.Itoa(report.Depth))
	record.Set("acn", strconv.FormatUint(report.Nodes, 10))
	if score := scoreOf(report); score.Mate {
		record.Set("dm", strconv.Itoa(score.Value))
	} else {
		record.Set("ce", strconv.Itoa(score.Value))
	}
	if len(report.Lines) > 0 {
		record.Set("pv", report.Lines[0].SAN...)
	}
	record.Set("Engine", engineOf(report)) // in EPD, private opcodes start with a capital
	return record
}

// scoreOf is a result's score for the side to move, also where the game is over.
func scoreOf(report api.Report) api.Score {
	if len(report.Lines) == 0 {
		return api.Score{Mate: report.Outcome == api.Checkmate}
	}
	return report.Lines[0].Score
}

func engineOf(report api.Report) string { return cmp.Or(report.Engine, "Brethren") }

// result is a position's line of JSON: the report, and its place in the file.
type result struct {
	api.Report
	Line int    `json:"line"`
	Name string `json:"name,omitempty"`
	*inGame
}

func jsonLine(value any) string {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // plain structs cannot fail
	return line.String()
}
