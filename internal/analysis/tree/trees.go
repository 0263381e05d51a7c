package tree

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"brethren/internal/analysis/store"
	"brethren/internal/api"
)

// Config describes the trees of one state folder.
type Config struct {
	// Dir is the state folder. A lock file there shows that a process grows a tree.
	Dir string
	// Cluster does the searches. Only GrowTree needs it.
	Cluster api.Cluster
	// Resume, for a coordinator, lets its growths go on after it restarts.
	Resume bool
	Logger *slog.Logger
}

// Trees is the api.Trees in this process. Other processes may use the same state
// folder: any can read or stop a growth, and only one grows a tree at a time.
type Trees struct {
	config  Config
	store   *store.Store
	db      *sql.DB
	closing context.Context
	close   context.CancelCauseFunc
	running sync.WaitGroup

	mu      sync.Mutex
	growths map[int64]*growth // by tree: the latest in this process, until its end is saved
}

var _ api.Trees = (*Trees)(nil)

var errClosing = api.Errorf(api.Unreachable, "the coordinator is shutting down")

// Open returns the trees, and with Resume goes on with the growths that had not ended.
func Open(config Config) (*Trees, error) {
	if config.Dir == "" {
		return nil, api.Invalidf("trees need a state folder: give --state")
	}
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	kept, err := store.Open(config.Dir, config.Logger)
	if err != nil {
		return nil, err
	}
	t := &Trees{config: config, store: kept, db: kept.DB, growths: map[int64]*growth{}}
	t.closing, t.close = context.WithCancelCause(context.Background())
	if !config.Resume {
		return t, nil
	}
	names, err := t.names(t.closing)
	if err != nil {
		t.Close()
		return nil, fmt.Errorf("reading the trees: %w", err)
	}
	for _, name := range names {
		if err := t.resume(name); err != nil {
			config.Logger.Warn("cannot go on growing a tree", "tree", name, "error", err)
		}
	}
	return t, nil
}

// Close ends the growths of this process. Call it before closing the cluster.
func (t *Trees) Close() {
	t.mu.Lock()
	t.close(errClosing)
	t.mu.Unlock()
	t.running.Wait()
	t.store.Close()
}

func (t *Trees) lockPath(h *header) string {
	return filepath.Join(t.config.Dir, fmt.Sprintf("tree-%d.lock", h.id))
}

// lock takes a tree for this caller alone, and returns its header as of then.
func (t *Trees) lock(name string) (*header, *flock.Flock, error) {
	h, err := readHeader(t.db, name)
	if err != nil {
		return nil, nil, err
	}
	// Whoever only asks whether the tree grows holds the lock for an instant.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	lock := flock.New(t.lockPath(h))
	_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		err = api.Errorf(api.Conflict, "the tree %s is growing: `brethren tree stop %s` stops it", name, name)
	}
	if err != nil {
		return nil, nil, err
	}
	now, err := readHeader(t.db, name)
	if err == nil && now.id != h.id {
		err = api.Errorf(api.Conflict, "the tree %s has just been deleted and created again", name)
	}
	if err != nil {
		lock.Close()
		return nil, nil, err
	}
	return now, lock, nil
}

// locked reports whether any process holds a tree.
func (t *Trees) locked(h *header) bool {
	lock := flock.New(t.lockPath(h), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func (t *Trees) growthOf(h *header) *growth {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.growths[h.id]
}

// StopTree implements api.Trees.
func (t *Trees) StopTree(ctx context.Context, name string) (api.TreeSummary, error) {
	h, err := readHeader(t.db, name)
	if err != nil {
		return api.TreeSummary{}, err
	}
	if gr := t.growthOf(h); gr != nil {
		gr.stop(errStopped)
		<-gr.done
		return t.TreeSummary(ctx, name)
	}
	// Another process finds the request in the database. It stays there, so that
	// it also holds for a coordinator that is down.
	for began := h.Growth.Started; !h.Growth.Ended() && h.Growth.Started.Equal(began); {
		_, err = t.db.ExecContext(ctx, `UPDATE trees SET stop = 1 WHERE id = ?`, h.id)
		if err == nil {
			h, err = readHeader(t.db, name)
		}
		if err != nil {
			return api.TreeSummary{}, fmt.Errorf("stopping the growth: %w", err)
		}
		if !t.locked(h) {
			break
		}
		time.Sleep(tickEvery / 4)
	}
	return t.TreeSummary(ctx, name)
}

// TreeSummary implements api.Trees.
func (t *Trees) TreeSummary(ctx context.Context, name string) (api.TreeSummary, error) {
	return t.summary(ctx, name, (*growth).renew)
}

// summary calls visit if this process has a growth of the tree.
func (t *Trees) summary(ctx context.Context, name string, visit func(*growth)) (api.TreeSummary, error) {
	if t.closing.Err() != nil {
		return api.TreeSummary{}, errClosing
	}
	h, err := readHeader(t.db, name)
	if err != nil {
		return api.TreeSummary{}, err
	}
	// A growth saves its start and its end under the lock. So one that the snapshot
	// shows running was killed if the lock is free both before and after.
	wasLocked := t.locked(h)
	return view(ctx, t.db, name, func(h *header, g *graph) (api.TreeSummary, error) {
		summary, err := summarize(h, g)
		progress, gr := &summary.Growth, t.growthOf(h)
		switch {
		case progress.Ended():
		case gr != nil:
			visit(gr)
			if unsaved := gr.unsaved.Load(); unsaved != nil {
				progress.State, progress.Message = unsaved.State, unsaved.Message
			}
		case !wasLocked && !t.locked(h):
			progress.State, progress.Message = api.Done, "interrupted"
		}
		return summary, err
	})
}

func (t *Trees) names(ctx context.Context) (names []string, err error) {
	rows, err := t.db.QueryContext(ctx, `SELECT name FROM trees WHERE name IS NOT NULL ORDER BY name`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var name string
		if err := rows.Scan(&name); err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, rows.Err()
}

// ListTrees implements api.Trees.
func (t *Trees) ListTrees(ctx context.Context) ([]api.TreeSummary, error) {
	names, err := t.names(ctx)
	list := []api.TreeSummary{}
	for _, name := range names {
		summary, err := t.summary(ctx, name, func(*growth) {})
		if err == nil {
			list = append(list, summary)
		} else if api.KindOf(err) != api.NotFound {
			return nil, err
		}
	}
	return list, err
}

// DeleteTree implements api.Trees.
func (t *Trees) DeleteTree(ctx context.Context, name string) error {
	h, lock, err := t.lock(name)
	if err != nil {
		return err
	}
	_, err = t.db.ExecContext(ctx, `UPDATE trees SET name = NULL WHERE id = ?`, h.id)
	lock.Close()
	if err == nil {
		_ = os.Remove(lock.Path()) // no later tree gets this ID
		err = purge(ctx, t.db)
	}
	if err != nil {
		return fmt.Errorf("deleting the tree: %w", err)
	}
	return nil
}
