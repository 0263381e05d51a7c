package syzygy

import (
	"errors"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Tables is a set of tablebase files. It is safe for concurrent probes. A nil *Tables holds no files.
type Tables struct {
	logger    *slog.Logger
	files     [2]map[material]*file // by kind, under both colourings
	maxPieces int
	proofs    proofs
	verifying sync.WaitGroup
	missed    sync.Map // the names of absent files that were warned of
}

// Open finds the tables in a list of folders, separated as in PATH. Of several copies of a file, it uses
// the first with a valid size. It logs what is wrong with a folder or a file.
func Open(folders string, logger *slog.Logger) *Tables {
	if logger == nil {
		logger = slog.New(slog.DiscardHandler)
	}
	t := &Tables{logger: logger, files: [2]map[material]*file{{}, {}}}
	for _, folder := range filepath.SplitList(folders) {
		folder = strings.TrimSpace(folder)
		if folder != "" {
			t.scan(folder)
		}
	}
	t.warnOfGaps()
	return t
}

func (t *Tables) scan(folder string) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.logger.Warn("tablebase folder left out", "folder", folder, "cause", err)
		return
	}
	found := false
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		k := slices.Index(extensions[:], strings.ToLower(extension))
		if m, ok := parseMaterial(strings.TrimSuffix(entry.Name(), extension)); ok && k >= 0 {
			found = true
			t.add(&file{path: filepath.Join(folder, entry.Name()), kind: kind(k), material: m})
		}
	}
	if !found {
		t.logger.Warn("tablebase folder holds no .rtbw or .rtbz file", "folder", folder)
	}
}

func (t *Tables) add(f *file) {
	if t.files[f.kind][f.material] != nil {
		return
	}
	info, err := os.Stat(f.path)
	if err == nil {
		err = checkSize(info.Size())
	}
	if err != nil {
		t.disable(f, err)
		return
	}
	t.files[f.kind][f.material], t.files[f.kind][f.material.swapped()] = f, f
	if f.kind == wdlFile {
		t.maxPieces = max(t.maxPieces, f.material.pieces())
	}
}

// warnOfGaps warns of missing WDL files that the other files depend on.
func (t *Tables) warnOfGaps() {
	needed := slices.Collect(maps.Keys(t.files[dtzFile]))
	for m := range t.files[wdlFile] {
		needed = append(needed, m.successors()...)
	}
	gaps := map[string]bool{}
	for _, m := range needed {
		if m != bareKings && t.files[wdlFile][m] == nil {
			gaps[m.String()+extensions[wdlFile]] = true
		}
	}
	for name := range gaps {
		t.missed.Store(name, true)
	}
	if len(gaps) > 0 {
		t.logger.Warn("tablebase files that others depend on are missing", "files", strings.Join(slices.Sorted(maps.Keys(gaps)), " "))
	}
}

// warnIfAbsent warns once of a file that is needed and missing.
func (t *Tables) warnIfAbsent(k kind, m material) {
	if m == bareKings || t.files[k][m] != nil {
		return
	}
	name := m.String() + extensions[k]
	if _, warned := t.missed.LoadOrStore(name, true); !warned {
		t.logger.Warn("tablebase file is missing", "file", name)
	}
}

// MaxPieces is the number of pieces in the largest WDL table.
func (t *Tables) MaxPieces() int {
	if t == nil {
		return 0
	}
	return t.maxPieces
}

// Names lists the WDL tables, such as KRPvKR.
func (t *Tables) Names() []string {
	if t == nil {
		return nil
	}
	var names []string
	for m := range t.files[wdlFile] {
		names = append(names, m.String())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Unpack decompresses the files of one material, such as KRvKN, into two bytes of memory per position. A
// pass over all positions is then several times faster. The returned function frees the memory. No probe
// may run during either call.
func (t *Tables) Unpack(name string) (free func()) {
	var parts []*part
	if m, ok := parseMaterial(name); ok && t != nil {
		for _, files := range t.files {
			if f := files[m]; t.ready(f) {
				t.read(f, func() error {
					for i := range f.layout.parts {
						p := &f.layout.parts[i]
						parts = append(parts, p)
						p.unpack(p.size)
					}
					return nil
				})
			}
		}
	}
	return func() {
		for _, p := range parts {
			p.unpacked = nil
		}
	}
}

// Close unmaps the files. No probe may be running; later ones find nothing.
func (t *Tables) Close() (err error) {
	if t == nil {
		return nil
	}
	t.verifying.Wait()
	for _, files := range t.files {
		for _, f := range files {
			f.broken.Store(true)
			f.once.Do(func() {})
			if f.mapping != nil {
				err = errors.Join(err, f.mapping.Unmap())
				f.mapping = nil
			}
		}
	}
	return err
}
