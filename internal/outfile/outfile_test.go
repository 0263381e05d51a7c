package outfile

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantFolder checks the current folder's files, as NAME=CONTENT.
func wantFolder(t *testing.T, want string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	must(t, err)
	var got []string
	for _, entry := range entries {
		content, err := os.ReadFile(entry.Name())
		must(t, err)
		got = append(got, entry.Name()+"="+string(content))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestRule(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("in", []byte("a"), 0o644))
	must(t, os.WriteFile("old", []byte("b"), 0o644))
	must(t, os.Link("in", "link"))
	for _, c := range []struct {
		outputs string
		force   bool
		want    string
	}{
		{"new - " + os.DevNull, false, ""},
		{"old", true, ""},
		{"new old", false, "old exists: choose another name, or replace it with --force"},
		{"in", true, "in would overwrite the input"},
		{"link", true, "link would overwrite the input"},
		{"new ./new", true, "./new is named for two outputs"},
		{".", true, "cannot write .: it is a folder"},
		{"no/new", true, "cannot write no/new: "},
	} {
		err := Rule{Force: c.force, Inputs: []string{"", "in"}}.Check(append(strings.Fields(c.outputs), "")...)
		if (err == nil) != (c.want == "") || err != nil && !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.outputs, err, c.want)
		}
	}
	if _, err := (Rule{}).Create("old"); err == nil {
		t.Error("Create replaced a file without Force")
	}
	wantFolder(t, "in=a link=a old=b")
}

func TestWriteIsAllOrNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, WriteFile("file", []byte("old"), 0o600))
	must(t, os.Symlink("file", "link"))
	failure := errors.New("failure")
	err := Write("link", 0o666, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return failure
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	wantFolder(t, "file=old link=old")
	must(t, WriteFile("link", []byte("new"), 0o666))
	wantFolder(t, "file=new link=new")
	if mode := stat("file", nil).Mode(); mode != 0o600 {
		t.Errorf("the mode became %v", mode)
	}
}

func TestWriteRemovesOnlyAbandonedTemporaryFiles(t *testing.T) {
	if os.Getenv("OUTFILE_TEST_WRITER") != "" {
		must(t, Write("killed", 0o666, func(io.Writer) error {
			_, _ = os.Stdout.WriteString("writing")
			_, err := io.ReadAll(os.Stdin)
			return err
		}))
		return
	}
	program, err := os.Executable()
	must(t, err)
	t.Chdir(t.TempDir())
	writer := exec.Command(program, "-test.run="+t.Name())
	writer.Env = append(os.Environ(), "OUTFILE_TEST_WRITER=1")
	_, inErr := writer.StdinPipe()
	out, outErr := writer.StdoutPipe()
	must(t, errors.Join(inErr, outErr, writer.Start()))
	_, err = out.Read(make([]byte, 1))
	must(t, errors.Join(err, WriteFile("file", []byte("1"), 0o666)))
	if entries, _ := os.ReadDir("."); len(entries) != 2 {
		t.Errorf("beside a running writer, the folder holds %v", entries)
	}
	must(t, writer.Process.Kill())
	_ = writer.Wait()
	must(t, WriteFile("file", []byte("2"), 0o666))
	wantFolder(t, "file=2")
}
