package outfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Rule decides which files a command may write. The path "-" means standard
// input among the inputs, and standard output among the outputs. Empty paths
// are ignored, so a flag that was not given needs no test.
type Rule struct {
	Force  bool     // existing files may be replaced
	Inputs []string // the files that the command reads
}

// Check reports, before any work is done, why one of the outputs cannot be
// written: it is an input, it is named twice, it exists, or its folder is not
// writable. Devices and pipes are always allowed.
func (r Rule) Check(outputs ...string) error {
	for i, path := range outputs {
		if path == "" {
			continue
		}
		for _, input := range r.Inputs {
			if sameFile(stat(path, os.Stdout), stat(input, os.Stdin)) {
				return fmt.Errorf("%s would overwrite the input: choose another name", describe(path))
			}
		}
		for _, other := range outputs[:i] {
			if other != "" && (resolve(path) == resolve(other) || sameFile(stat(path, os.Stdout), stat(other, os.Stdout))) {
				return fmt.Errorf("%s is named for two outputs: give each its own file", describe(path))
			}
		}
		if err := r.checkTarget(path); err != nil {
			return err
		}
	}
	return nil
}

func (r Rule) checkTarget(path string) error {
	info, err := os.Stat(path)
	switch {
	case path == "-":
		return nil
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return cannotWrite(path, err)
	case info.IsDir():
		return fmt.Errorf("cannot write %s: it is a folder", path)
	case !info.Mode().IsRegular():
		return nil
	case !r.Force:
		return fmt.Errorf("%s exists: choose another name, or replace it with --force", path)
	}
	trial, err := createTemporary(filepath.Dir(resolve(path)), 0o600)
	if err != nil {
		return cannotWrite(path, err)
	}
	trial.discard()
	return nil
}

// Create checks the path and opens it, empty, for output that is written piece by piece.
func (r Rule) Create(path string) (*os.File, error) {
	if err := r.Check(path); err != nil {
		return nil, err
	}
	mode := os.O_EXCL
	if r.Force || isDevice(path) {
		mode = os.O_TRUNC
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	return file, nil
}

// stat returns nil for a file that does not exist.
func stat(path string, standard *os.File) fs.FileInfo {
	info, _ := os.Stat(path)
	if path == "-" {
		info, _ = standard.Stat()
	}
	return info
}

func sameFile(a, b fs.FileInfo) bool { return a != nil && a.Mode().IsRegular() && os.SameFile(a, b) }

func isDevice(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// resolve returns the absolute path that a write would reach, through any links.
func resolve(path string) string {
	target, _ := filepath.EvalSymlinks(path) // "" for a new file
	absolute, _ := filepath.Abs(cmp.Or(target, path))
	return cmp.Or(absolute, path)
}

func describe(path string) string {
	if path == "-" {
		return "standard output"
	}
	return path
}

// cannotWrite names the user's path in place of the one in the system's error,
// which may be a temporary file's.
func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}
