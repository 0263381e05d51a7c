package tree

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"unicode/utf8"

	"brethren/internal/api"
)

// header is a tree's row in the database.
type header struct {
	id    int64
	name  string
	rules rules
	record
}

// record is the part of a header that a growth changes.
type record struct {
	Settings api.TreeSettings `json:"settings"`
	Engines  []string         `json:"engines"`
	// Evaluator names the network of the last search by our own engine.
	Evaluator string     `json:"evaluator,omitempty"`
	Growth    api.Growth `json:"growth"`

	// These let a coordinator go on with the growth after a restart.
	Resume     bool   `json:"resume,omitempty"`
	Engine     string `json:"engine,omitempty"` // that searches; it joins Settings once the tree has its scores
	MixEngines bool   `json:"mix_engines,omitempty"`
	LeaseMS    int64  `json:"lease_ms,omitempty"`
}

// namePattern leaves the length out: a counted repeat of these classes takes 3 ms to compile, at every start.
var namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN._-]*$`)

// CheckName says whether a tree can have a name.
func CheckName(name string) error {
	if !namePattern.MatchString(name) || utf8.RuneCountInString(name) > 64 {
		return api.Invalidf("%.70q cannot name a tree: use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit", name)
	}
	return nil
}

// rowReader is a database or a transaction.
type rowReader interface {
	QueryRow(query string, args ...any) *sql.Row
}

func readHeader(from rowReader, name string) (*header, error) {
	h := &header{name: name}
	var rules, record []byte
	err := from.QueryRow(`SELECT id, rules, record FROM trees WHERE name = ?`, name).Scan(&h.id, &rules, &record)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, api.Errorf(api.NotFound, "no tree has the name %.70q: `brethren tree list` lists them", name)
	}
	if err == nil {
		err = errors.Join(json.Unmarshal(rules, &h.rules), json.Unmarshal(record, &h.record))
	}
	if err != nil {
		return nil, fmt.Errorf("reading the tree %s: %w", name, err)
	}
	return h, nil
}

// create adds a tree that has only its root.
func create(db *sql.DB, name string, r rules, root position) error {
	return update(db, func(tx *sql.Tx) error {
		rules, _ := json.Marshal(r) // plain fields
		record, _ := json.Marshal(record{Engines: []string{}, Growth: api.Growth{State: api.Done}})
		var id int64
		err := tx.QueryRow(`INSERT INTO trees (name, rules, record) VALUES (?, ?, ?) ON CONFLICT DO NOTHING RETURNING id`,
			name, string(rules), string(record)).Scan(&id)
		if errors.Is(err, sql.ErrNoRows) {
			return nil // another process has just created it
		} else if err != nil {
			return err
		}
		g := newGraph(tx, id)
		defer g.close()
		n := g.addPosition(root, 0)
		n.request()
		g.backUp(n)
		return g.write(tx)
	})
}

// save commits a graph's changes and its tree's record together.
func save(db *sql.DB, h *header, g *graph) error {
	err := update(db, func(tx *sql.Tx) error {
		record, err := json.Marshal(h.record)
		if err == nil {
			_, err = tx.Exec(`UPDATE trees SET record = ? WHERE id = ?`, string(record), h.id)
		}
		if err != nil {
			return err
		}
		return g.write(tx)
	})
	if err != nil {
		return fmt.Errorf("saving the tree: %w", err)
	}
	g.committed()
	return nil
}

// update runs a transaction that writes.
func update(db *sql.DB, change func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after Commit
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// view reads a tree as it is at one moment, even while another process grows it.
func view[T any](ctx context.Context, db *sql.DB, name string, read func(*header, *graph) (T, error)) (result T, err error) {
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return result, err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	h, err := readHeader(tx, name)
	if err != nil {
		return result, err
	}
	g := newGraph(tx, h.id)
	defer g.close()
	result, err = read(h, g)
	if g.err != nil {
		err = g.err
	}
	return result, err
}

// purge removes the trees that have lost their names. It takes a large one in
// pieces, so that other writers never wait long.
func purge(ctx context.Context, db *sql.DB) error {
	const piece = 20_000
	for {
		var tree int64
		err := db.QueryRowContext(ctx, `SELECT id FROM trees WHERE name IS NULL`).Scan(&tree)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		var first sql.NullInt64
		end := rootID(tree + 1)
		if err == nil {
			err = db.QueryRowContext(ctx, `SELECT min(id) FROM tree_nodes WHERE id >= ? AND id < ?`, rootID(tree), end).Scan(&first)
		}
		if err == nil {
			err = update(db, func(tx *sql.Tx) error {
				if !first.Valid {
					_, err := tx.Exec(`DELETE FROM trees WHERE id = ?`, tree)
					return err
				}
				from, to := first.Int64, min(first.Int64+piece, end)
				_, err := tx.Exec(`DELETE FROM tree_edges WHERE parent >= ? AND parent < ?`, from, to)
				if err == nil {
					_, err = tx.Exec(`DELETE FROM tree_nodes WHERE id >= ? AND id < ?`, from, to)
				}
				return err
			})
		}
		if err != nil {
			return err
		}
	}
}
