package outfile

import (
	"cmp"
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// WriteFile is Write for data that is already in memory.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	return Write(path, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write replaces a file atomically with what fill writes: after an error or a
// crash, the old content is still there. A new file gets perm, less the umask;
// an existing one keeps its permissions, and a link stays a link. A device or a
// pipe is written directly. Write also removes the temporary files that killed
// processes left in the folder. It does not apply a Rule.
func Write(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	if isDevice(path) {
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return cannotWrite(path, err)
		}
		return cmp.Or(fill(device), device.Close())
	}
	target := resolve(path)
	removeAbandoned(filepath.Dir(target))
	old, _ := os.Stat(target) // nil for a new file
	if old != nil {
		perm = old.Mode().Perm()
	}
	temp, err := createTemporary(filepath.Dir(target), perm)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer temp.discard()
	if old != nil {
		_ = temp.Chmod(perm) // undoes the umask, on file systems that have permissions
	}
	if err := fill(temp); err != nil {
		if failed, ok := err.(*fs.PathError); ok && failed.Path == temp.Name() { //nolint:errorlint // a wrapped error has its own context
			return cannotWrite(path, err)
		}
		return err
	}
	err = cmp.Or(temp.Sync(), temp.Close())
	if err == nil {
		err = atomic.ReplaceFile(temp.Name(), target)
	}
	if err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

const temporaryPrefix, temporarySuffix = ".brethren-", ".tmp"

// temporary is a file that its writer keeps locked, so that any process can tell
// it from one whose writer was killed. Windows needs no lock: it refuses to
// remove an open file.
type temporary struct {
	*os.File
	lock *flock.Flock
}

func createTemporary(dir string, perm fs.FileMode) (temporary, error) {
	name := filepath.Join(dir, temporaryPrefix+rand.Text()+temporarySuffix)
	for {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
		if err != nil {
			return temporary{}, err
		}
		temp := temporary{file, flock.New(name, flock.SetFlag(os.O_RDONLY))}
		if runtime.GOOS != "windows" {
			_ = temp.lock.Lock() // on a file system without locks, nothing is removed either
		}
		if stat(name, nil) != nil {
			return temp, nil
		}
		temp.discard() // another writer removed it before it was locked
	}
}

func (t temporary) discard() {
	t.Close()
	_ = os.Remove(t.Name()) // it is gone if it was renamed
	_ = t.lock.Close()
}

// removeAbandoned ignores errors, since the next write tries again.
func removeAbandoned(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), temporaryPrefix) || !strings.HasSuffix(entry.Name(), temporarySuffix) {
			continue
		}
		lock := flock.New(filepath.Join(dir, entry.Name()), flock.SetFlag(os.O_RDONLY))
		abandoned := runtime.GOOS == "windows"
		if !abandoned {
			abandoned, _ = lock.TryLock()
		}
		if abandoned {
			_ = os.Remove(lock.Path())
		}
		_ = lock.Close()
	}
}
