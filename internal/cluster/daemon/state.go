package daemon

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"brethren/internal/analysis/store"
	"brethren/internal/cluster/secret"
)

const secretFile = "secret"

// openState locks the state folder, and with --lan or --public-url loads the secret from it.
func (d *coordinatorDaemon) openState() (err error) {
	if d.State == "" {
		d.State, err = defaultState(d.listening.http.Port())
		if err != nil {
			return err
		}
	}
	lock, locked := flock.New(filepath.Join(d.State, store.LockName)), false
	err = os.MkdirAll(d.State, 0o700)
	if err == nil {
		locked, err = lock.TryLock()
	}
	if err != nil {
		return fmt.Errorf("opening the state folder: %w: give --state a folder that this user can write", err)
	}
	if !locked {
		return fmt.Errorf("another coordinator uses the state folder %s: stop it, or give --state another", d.State)
	}
	d.closers = append(d.closers, func() { lock.Close() })
	if d.isOpenToOthers() {
		return d.openSecret(filepath.Join(d.State, secretFile))
	}
	return nil
}

// openSecret loads or creates the stored secret, unless the user supplied one. After `brethren login` on
// this machine, the config file supplies one that usually equals the stored secret.
func (d *coordinatorDaemon) openSecret(path string) error {
	if _, err := os.Stat(path); !d.listening.secretIsStored && (err != nil || !d.Secret.IsSet()) {
		return nil
	}
	kept, err := secret.LoadOrCreate(path)
	switch {
	case d.listening.secretIsStored:
		d.Secret = kept
		return err
	case kept.Reveal() == d.Secret.Reveal():
		d.listening.secretIsStored = true
	default:
		d.Logger.Warn("using the secret from the environment, --secret-file or the config file, and not the one that was kept", "kept", path)
	}
	return nil
}

// defaultState returns the default state folder. Each HTTP port has its own.
func defaultState(port uint16) (dir string, err error) {
	dir, err = store.DefaultDir()
	if port != httpPort {
		dir = fmt.Sprint(dir, "-", port)
	}
	return dir, err
}
