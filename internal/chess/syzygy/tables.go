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

// Tables is a set of tablebase files. Its probes may run side by side. A nil
// *Tables holds none.
type Tables struct {
	logger    *slog.Logger
	files     [2]map[material]*file // by kind, under both colourings
	men       int
	verifying sync.WaitGroup
	missed    sync.Map // the names of absent files that were warned of
}

// Open finds the tables in a list of folders, separated as in PATH. The first
// sound copy of a file counts. What is wrong with a folder or a file is logged.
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
		t.giveUp(f, err)
		return
	}
	t.files[f.kind][f.material], t.files[f.kind][f.material.swapped()] = f, f
	if f.kind == wdlFile {
		t.men = max(t.men, f.material.men())
	}
}

// warnOfGaps names the WDL files that the files present depend on.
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

// warnIfAbsent names a file that was wanted, once.
func (t *Tables) warnIfAbsent(k kind, m material) {
	if m == bareKings || t.files[k][m] != nil {
		return
	}
	name := m.String() + extensions[k]
	if _, warned := t.missed.LoadOrStore(name, true); !warned {
		t.logger.Warn("tablebase file is missing", "file", name)
	}
}

// Men is the number of men in the largest WDL table.
func (t *Tables) Men() int {
	if t == nil {
		return 0
	}
	return t.men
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

// Unpack decodes the files of one material, such as KRvKN, into two bytes of
// memory a position, which makes a pass over all of them several times faster.
// The function that it returns frees them. No probe may run during either.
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
