package batch_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"brethren/internal/analysis/batch"
	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/testkit/testenv"
)

const games, positionsEach = 40, 3

func manyGames() string {
	var text strings.Builder
	for round := range games {
		fmt.Fprintf(&text, "[Round \"%d\"]\n\n1. e4 e5 *\n\n", round)
	}
	return text.String()
}

// interrupted leaves an output about half written.
func interrupted(t *testing.T, on *watched, path string) {
	t.Helper()
	on.started.Store(0)
	on.before = func(n int64, _ api.Request) error {
		if n > games*positionsEach*2/3 {
			return errors.New("interrupted")
		}
		return nil
	}
	if _, err := analysisOf(manyGames()).Save(t.Context(), on, path, batch.Overwrite); err == nil {
		t.Fatal("the run was not interrupted")
	}
	on.started.Store(0)
	on.before = nil
}

func wantFinished(t *testing.T, path string) {
	t.Helper()
	text := string(testenv.Must(os.ReadFile(path)))
	rounds := regexp.MustCompile(`\[Round "(\d+)"\]`).FindAllStringSubmatch(text, -1)
	if len(rounds) != games || strings.Count(text, "[%eval") != 2*games || strings.Contains(text, "torn") {
		t.Fatalf("got:\n%s", text)
	}
	for i, round := range rounds {
		if round[1] != fmt.Sprint(i) {
			t.Fatalf("round %s is in place %d", round[1], i)
		}
	}
	if left := testenv.Must(filepath.Glob(path + "?*")); len(left) > 0 {
		t.Errorf("the folder holds %v", left)
	}
}

func edit(path string, change func(string) string) {
	if err := os.WriteFile(path, []byte(change(string(testenv.Must(os.ReadFile(path))))), 0o644); err != nil {
		panic(err)
	}
}

func TestResumeGoesOnFromWhatWasWritten(t *testing.T) {
	on, path := startCluster(t), filepath.Join(t.TempDir(), "out.pgn")
	tear, cut := func(s string) string { return s + "torn" }, func(s string) string { return s[:len(s)-5] }
	for name, crash := range map[string]func(){
		"whole":        func() {},
		"torn writes":  func() { edit(path, tear); edit(path+batch.JournalSuffix, tear) },
		"short output": func() { edit(path, cut) },
	} {
		interrupted(t, on, path)
		written := strings.Count(string(testenv.Must(os.ReadFile(path))), "[Round")
		crash()
		var begun atomic.Int64 // only a game's first search is of the start position
		on.before = func(_ int64, request api.Request) error {
			if request.FEN == chess.StartFEN && len(request.Moves) == 0 {
				begun.Add(1)
			}
			return nil
		}
		summary, err := analysisOf(manyGames()).Save(t.Context(), on, path, batch.Resume)
		redone := int(begun.Load()) - (games - written)
		if err != nil || summary.Items != games || redone != 0 && name != "short output" || redone >= written {
			t.Errorf("%s: %+v, %v, with %d of %d games done again", name, summary, err, redone, written)
		}
		if name != "whole" { // what was cut off is kept
			cutOff := read(path + ".cut")
			if cutOff == "" || (cutOff == "torn") != (name == "torn writes") || os.Remove(path+".cut") != nil {
				t.Errorf("%s: %q was set aside", name, cutOff)
			}
		}
		wantFinished(t, path)
	}
}

func read(path string) string { return string(testenv.Must(os.ReadFile(path))) }

func TestResumeKeepsAGameThatTheUserAppended(t *testing.T) {
	const mine = "[Event \"mine\"]\n[AnalysisEngine \"Brethren\"]\n\n1. d4 d5 *"
	on, path := startCluster(t), filepath.Join(t.TempDir(), "out.pgn")
	interrupted(t, on, path)
	edit(path, func(s string) string { return s + mine })
	before, warnings := read(path), 0
	on.before = func(int64, api.Request) error { return errors.New("interrupted again") }
	for _, finishes := range []bool{false, true} {
		file := analysisOf(manyGames())
		file.OnWarning = func(error) { warnings++ }
		if _, err := file.Save(t.Context(), on, path, batch.Resume); (err == nil) != finishes {
			t.Fatal(err)
		}
		on.before = nil
	}
	if !strings.HasPrefix(read(path), before+"\n\n[Round") || warnings != 1 {
		t.Errorf("%d warnings, and:\n%s", warnings, read(path))
	}
	wantFinished(t, path)
}

// The files in testdata were left by a killed run that wrote journals of version 1.
func TestVersion1JournalsResume(t *testing.T) {
	const mine, unrecorded = "[Event \"mine\"]\n\n1. d4 *\n", "[Round \"2\"]\n[AnalysisEngine \"Brethren\"]\n\n1. e4"
	on := startCluster(t)
	for _, c := range []struct {
		name, added, kept string
		names             int
	}{{"latin1", "", "", 6}, {"latin1", mine, mine, 6}, {"latin1", unrecorded, "", 6}, {"mixed", "", "", 5}} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(dir, c.name+".out")
		before := read(path)
		edit(path, func(s string) string { return s + c.added })
		file := analysisOf(read(filepath.Join(dir, c.name+".pgn")))
		file.Search.Limits = api.Limits{TimeMS: 200}
		testenv.Must(file.Save(t.Context(), shallow{on}, path, batch.Resume))
		out := read(path)
		rounds := strings.Join(regexp.MustCompile(`\[Round "\d`).FindAllString(out, -1), "")
		if !strings.HasPrefix(out, before+c.kept) || !utf8.ValidString(out) || strings.Count(out, "Müller") != c.names ||
			strings.ReplaceAll(rounds, `[Round "`, "") != "012345" {
			t.Errorf("%s with %q: got:\n%s", c.name, c.added, out)
		}
	}
}

// shallow ends each search at depth 1, to save the test's time.
type shallow struct{ api.Cluster }

func (s shallow) Start(ctx context.Context, request api.Request) (api.Stream, error) {
	request.Depth = 1
	return s.Cluster.Start(ctx, request)
}

func TestAnOutputIsNotHarmed(t *testing.T) {
	on, path := startCluster(t), filepath.Join(t.TempDir(), "out.pgn")
	refused := func(file *batch.Analysis, existing batch.Existing, want string) {
		t.Helper()
		before := string(testenv.Must(os.ReadFile(path)))
		_, err := file.Save(t.Context(), on, path, existing)
		if api.KindOf(err) != api.Invalid || !strings.Contains(err.Error(), want) || string(testenv.Must(os.ReadFile(path))) != before {
			t.Errorf("got %v, want %s and the file unchanged", err, want)
		}
	}
	interrupted(t, on, path)
	deeper := analysisOf(manyGames())
	deeper.Search.Depth++
	refused(analysisOf(manyGames()), batch.Refuse, "is an unfinished analysis")
	refused(analysisOf(manyGames()+"1. d4 *"), batch.Resume, "another input")
	refused(deeper, batch.Resume, `other settings: {"depth":4`)
	careless := analysisOf(manyGames())
	careless.Search.Mistakes = "any"
	refused(careless, batch.Resume, "other settings")
	edit(path, func(s string) string { return "{ my note } " + s })
	refused(analysisOf(manyGames()), batch.Resume, "has been changed")
	edit(path+batch.JournalSuffix, func(s string) string { return strings.Replace(s, `resume":2`, `resume":3`, 1) })
	refused(analysisOf(manyGames()), batch.Resume, "has version 3")

	other := filepath.Join(t.TempDir(), "my")
	testenv.Must(0, os.WriteFile(other+batch.JournalSuffix, []byte("My career"), 0o644))
	if _, err := analysisOf(manyGames()).Save(t.Context(), on, other, batch.Refuse); err == nil || read(other+batch.JournalSuffix) != "My career" {
		t.Errorf("a file with a journal's name was replaced: %v", err)
	}

	second := analysisOf(manyGames())
	second.OnProgress = func(progress api.Progress) {
		if progress.Done == 1 {
			refused(analysisOf(manyGames()), batch.Overwrite, "another analysis is writing")
		}
	}
	testenv.Must(second.Save(t.Context(), on, path, batch.Overwrite))
	refused(analysisOf(manyGames()), batch.Refuse, "exists")
	refused(analysisOf(manyGames()), batch.Resume, "nothing to resume")
	wantFinished(t, path)
}

func TestADetachedFileSurvivesRestarts(t *testing.T) {
	on, dir := startCluster(t), t.TempDir()
	interrupted(t, on, filepath.Join(dir, "output"))
	request := analysisOf("").Search
	request.Detach, request.File = true, &api.File{Name: "games.pgn", Content: []byte(manyGames())}
	var last api.Progress
	for range 2 {
		if err := batch.RunDetached(t.Context(), on, request, dir, func(p api.Progress) { last = p }); err != nil {
			t.Fatal(err)
		}
	}
	if total := games * positionsEach; last != (api.Progress{Done: total, Total: total}) || int(on.started.Load()) >= total {
		t.Errorf("%+v after %d searches", last, on.started.Load())
	}
	wantFinished(t, filepath.Join(dir, "output"))
}
