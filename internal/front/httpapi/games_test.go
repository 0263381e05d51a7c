package httpapi

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// postRules calls a route that needs no cluster, and returns its error's text, if any.
func postRules(t *testing.T, path, body string, answer any) string {
	t.Helper()
	got := httptest.NewRecorder()
	NewHandler(nil, ServerConfig{}).ServeHTTP(got, httptest.NewRequest(http.MethodPost, "http://localhost"+prefix+path, strings.NewReader(body)))
	var refused errorBody
	if got.Code != http.StatusOK {
		answer = &refused
	}
	if err := json.Unmarshal(got.Body.Bytes(), answer); err != nil {
		t.Fatal(err)
	}
	return refused.Error
}

func TestAGameBecomesATree(t *testing.T) {
	const text = `[White "A"] 1. d4 *

[White "B"] {first} 1. e4?! $14 {a} ({or} 1. c4 e5 (1... Ke7 2. g3 {b})) 1... -- 2. Nf3 Nf9 3. d4 1-0`
	var body gamesBody
	if refusal := postRules(t, "/games?game=2", text, &body); refusal != "" {
		t.Fatal(refusal)
	}
	var nodes []string
	for _, node := range body.Game.Nodes {
		nodes = append(nodes, fmt.Sprint(node.Parent, node.CommentsBefore, node.SAN, node.NAGs, node.Comments))
	}
	const want = "-1 [][] [first]|0 []e4[6 14] [a]|0 [or]c4[] []|2 []e5[] [(1... Ke7 2. g3 (b))]|1 []--[] []|4 []Nf3[] [Could not be read: Nf9 3. d4]"
	if got := strings.Join(nodes, "|"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if warnings := body.Game.Warnings; len(warnings) != 2 || !strings.HasPrefix(warnings[0], `line 3: "Nf9"`) || !strings.Contains(warnings[1], "at Black's move 1") {
		t.Errorf("the warnings are %q", warnings)
	}
	if len(body.Games) != 2 || body.Games[0].White != "A" || body.Game.Result != "1-0" {
		t.Errorf("got %+v, with the result %s", body.Games, body.Game.Result)
	}
	for path, want := range map[string]string{"/games?game=3": "no game 3", "/games?game=0": "from 1"} {
		if refusal := postRules(t, path, text, &body); !strings.Contains(refusal, want) {
			t.Errorf("%s: %q", path, refusal)
		}
	}
}

func TestGamesAreReadAsFilesAre(t *testing.T) {
	const saved = "[White \"\xcf\xe5\xf2\xf0\xee\xe2\"] 1. d4 (1... d5) *"
	var named, unnamed gamesBody
	postRules(t, "/games?encoding=windows-1251", saved, &named)
	if named.Games[0].White != "Петров" || len(named.Game.Nodes) != 4 || len(named.Game.Warnings) != 0 {
		t.Errorf("got %+v", named)
	}
	postRules(t, "/games", saved, &unnamed)
	if warnings := unnamed.Game.Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "not UTF-8") {
		t.Errorf("the warnings are %q", warnings)
	}
	var pasted replayBody
	postRules(t, "/positions", `{"pgn":"1. f3 e5 2. g4 Qh4# 3. Ke4 0–1"}`, &pasted)
	if len(pasted.Positions) != 5 || len(pasted.Warnings) != 1 {
		t.Errorf("got %+v", pasted)
	}
	if refusal := postRules(t, "/positions", "{\"pgn\":\"1. e4 {\xe9}\"}", &pasted); !strings.Contains(refusal, "not UTF-8") {
		t.Errorf("got %q", refusal)
	}
}

func TestStepsNameTheirOutcomes(t *testing.T) {
	for request, want := range map[string]string{
		`{"pgn":"1. f3 e5 2. g4 Qh4#"}`:                              "checkmate",
		`{"fen":"7k/5Q2/6K1/8/8/8/8/8 b"}`:                           "stalemate",
		`{"fen":"8/8/8/3k4/8/2n5/8/1R2K3 b","moves":["Nxb1"]}`:       "insufficient_material",
		`{"fen":"8/8/8/4k3/8/8/8/R3K3 w - - 99 90"}`:                 "",
		`{"fen":"8/8/8/4k3/8/8/8/R3K3 w - - 100 90"}`:                "fifty_moves",
		`{"fen":"4k3/8/4K3/8/8/8/8/R7 w - - 99 90","moves":["Ra8"]}`: "checkmate",
		`{"pgn":"1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1"}`:          "",
		`{"pgn":"1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8"}`:      "repetition",
		`{"moves":["--","--","0000","0000"]}`:                        "",
	} {
		var body replayBody
		refusal := postRules(t, "/positions", request, &body)
		if refusal != "" || body.Positions[len(body.Positions)-1].Outcome != want {
			t.Errorf("%s: want %q, got %+v %s", request, want, body.Positions, refusal)
		}
	}
}
