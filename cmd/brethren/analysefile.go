package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"brethren/internal/analysis/batch"
	"brethren/internal/api"
	"brethren/internal/front/settings"
	"brethren/internal/outfile"
	"brethren/internal/textfile"
)

// fileFlags are the flags of analyse that only a file takes.
type fileFlags struct {
	output, encoding                string
	resume, force, last, variations bool
	totalTime                       time.Duration
}

func (f *fileFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "write a file's analysis to this `file`")
	flags.BoolVar(&f.resume, "resume", false, "go on with an unfinished --output")
	flags.BoolVar(&f.force, "force", false, "replace a file that exists")
	flags.BoolVar(&f.last, "last", false, "search only each game's last position")
	flags.BoolVar(&f.variations, "variations", false, "analyse each game's variations too")
	addEncodingFlag(command, &f.encoding)
	flags.DurationVar(&f.totalTime, "total-time", 0, "divide this much time among a file's positions")
	settings.FlagOnly(flags, "output", "resume", "force", "last", "variations", "total-time")
}

func addEncodingFlag(command *cobra.Command, encoding *string) {
	command.Flags().StringVar(encoding, "encoding", "", "decode the input file from the encoding with this WHATWG `name`, such as windows-1252")
	settings.FlagOnly(command.Flags(), "encoding")
}

// guardTerminal keeps a file's control characters from a terminal. Files and
// pipes get the bytes unchanged.
func guardTerminal(command *cobra.Command, w io.Writer) io.Writer {
	return textfile.ForTerminal(w, func() {
		command.PrintErrln("warning: this text is not UTF-8, so the terminal cannot show it: write it to a file with -o, or", textfile.EncodingAdvice)
	})
}

// existing says what to do if the output already exists.
func (f *fileFlags) existing() (batch.Existing, error) {
	switch {
	case f.resume && f.force:
		return 0, api.Invalidf("--resume keeps the output and --force replaces it: give only one")
	case f.resume && !isFileName(f.output):
		return 0, api.Invalidf("--resume needs the unfinished file: give it with -o")
	case f.resume:
		return batch.Resume, nil
	case f.force:
		return batch.Overwrite, nil
	}
	return batch.Refuse, nil
}

// isFileName reports whether a path names a regular or new file, not standard
// output, a device or a pipe.
func isFileName(path string) bool {
	info, err := os.Stat(path)
	return path != "" && path != "-" && (err != nil || info.Mode().IsRegular())
}

// analyseFile analyses a PGN or EPD file, or standard input for "-".
func analyseFile(command *cobra.Command, path string, request api.Request, files *fileFlags, asJSON bool, open func() (api.Cluster, func(), error)) error {
	existing, err := files.existing()
	if err != nil {
		return err
	}
	if err := checkOutput(path, files.output, request.Detach); err != nil {
		return err
	}
	input, closeInput, err := openSeekable(command, path)
	if err != nil {
		return err
	}
	defer closeInput()
	analysis := &batch.Analysis{
		Name: inputName(path), Input: input, Encoding: files.encoding, Search: request,
		JSON: asJSON, Last: files.last, Variations: files.variations, TotalTime: files.totalTime,
	}
	if err := analysis.Validate(); err != nil {
		return err
	}
	progress := watchFile(command, analysis)
	defer progress.clear()
	cluster, closeCluster, err := open()
	if err != nil {
		return err
	}
	defer closeCluster()
	if request.Detach {
		return detachFile(command, cluster, analysis)
	}
	summary, err := writeAnalysis(command, cluster, analysis, files.output, existing)
	return progress.finish(summary, files.output, err)
}

func writeAnalysis(command *cobra.Command, cluster api.Cluster, analysis *batch.Analysis, output string, existing batch.Existing) (batch.Summary, error) {
	switch {
	case isFileName(output):
		return analysis.Save(command.Context(), cluster, output, existing)
	case output == "" || output == "-":
		return analysis.Stream(command.Context(), cluster, guardTerminal(command, command.OutOrStdout()))
	}
	device, err := os.OpenFile(output, os.O_WRONLY, 0)
	if err != nil {
		return batch.Summary{}, api.Invalidf("%w", err)
	}
	defer device.Close()
	return analysis.Stream(command.Context(), cluster, guardTerminal(command, device))
}

// detachFile uploads the file. It reports faults first, while the user is still there.
func detachFile(command *cobra.Command, cluster api.Cluster, analysis *batch.Analysis) error {
	if err := analysis.Check(command.Context()); err != nil {
		return err
	}
	if _, err := analysis.Input.Seek(0, io.SeekStart); err != nil {
		return err
	}
	content, err := io.ReadAll(analysis.Input)
	if err != nil {
		return err
	}
	request := analysis.Search
	request.File = &api.File{
		Name: filepath.Base(analysis.Name), Content: content, Encoding: analysis.Encoding,
		JSON: analysis.JSON, Last: analysis.Last, Variations: analysis.Variations, TotalTimeMS: analysis.TotalTime.Milliseconds(),
	}
	return detach(command, cluster, request)
}

func inputName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// checkOutput refuses to write to the input, by whatever name or redirection. An
// output that exists is left to batch, which knows whether it can be resumed.
func checkOutput(input, output string, detach bool) error {
	if detach && output != "" {
		return api.Invalidf("a detached analysis stays on the coordinator: fetch it with 'brethren searches show ID -o FILE'")
	}
	outputs := []string{cmp.Or(output, "-")}
	if isFileName(output) {
		outputs = append(outputs, output+batch.JournalSuffix)
	}
	if err := (outfile.Rule{Force: true, Inputs: []string{input}}).Check(outputs...); err != nil {
		return api.Invalidf("%w", err)
	}
	return nil
}

// openInput opens a file, or standard input for "-".
func openInput(command *cobra.Command, path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(command.InOrStdin()), nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, api.Invalidf("%s is a folder: give one file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, api.Invalidf("%w", err)
	}
	return file, nil
}

// openSeekable copies a pipe to a temporary file, as the input is read more than once.
func openSeekable(command *cobra.Command, path string) (io.ReadSeeker, func(), error) {
	source, err := openInput(command, path)
	if err != nil {
		return nil, nil, err
	}
	if file, ok := source.(*os.File); ok && isFileName(path) {
		return file, func() { file.Close() }, nil
	}
	defer source.Close()
	spool, err := os.CreateTemp("", "brethren-input-")
	if err != nil {
		return nil, nil, err
	}
	_ = os.Remove(spool.Name()) // unlink now if the system allows it, so that a kill leaves nothing
	discard := func() {
		spool.Close()
		_ = os.Remove(spool.Name())
	}
	if err := copyUntil(command.Context(), spool, source); err != nil {
		discard()
		return nil, nil, api.Invalidf("reading %s: %w", inputName(path), err)
	}
	return spool, discard, nil
}

// copyUntil copies until the context ends, as a read from a terminal cannot be cancelled.
func copyUntil(ctx context.Context, to io.Writer, from io.Reader) error {
	done := make(chan error, 1)
	go func() {
		_, err := io.Copy(to, from)
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return errors.New("interrupted")
	}
}

// counted writes a number with its noun.
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
