package daemon

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"

	"brethren/internal/cluster/secret"
)

const secretFile = "secret"

// openState takes the state folder for this process alone, and the secret from it.
func (d *coordinatorDaemon) openState() (err error) {
	if d.State == "" {
		d.State, err = defaultState(d.plan.http.Port())
		if err != nil {
			return fmt.Errorf("finding a state folder: %w: give --state", err)
		}
	}
	lock, locked := flock.New(filepath.Join(d.State, "lock")), false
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
	if d.LAN {
		return d.openSecret(filepath.Join(d.State, secretFile))
	}
	return nil
}

// openSecret makes or reads the kept secret, unless another is given. A login on
// this machine gives one, which is most often the same.
func (d *coordinatorDaemon) openSecret(path string) error {
	if _, err := os.Stat(path); !d.plan.keepsSecret && (err != nil || !d.Secret.IsSet()) {
		return nil
	}
	kept, err := secret.Keep(path)
	switch {
	case d.plan.keepsSecret:
		d.Secret = kept
		return err
	case kept.Reveal() == d.Secret.Reveal():
		d.plan.keepsSecret = true
	default:
		d.Logger.Warn("using the secret from the environment, --secret-file or the config file, and not the one that was kept", "kept", path)
	}
	return nil
}

// defaultState gives coordinators on different ports a folder each.
func defaultState(port uint16) (dir string, err error) {
	dir = os.Getenv("XDG_STATE_HOME")
	switch {
	case dir != "":
	case runtime.GOOS == "windows" || runtime.GOOS == "darwin":
		dir, err = os.UserConfigDir()
	default:
		dir, err = os.UserHomeDir()
		dir = filepath.Join(dir, ".local", "state")
	}
	name := "coordinator"
	if port != httpPort {
		name = fmt.Sprint(name, "-", port)
	}
	return filepath.Join(dir, "brethren", name), err
}
