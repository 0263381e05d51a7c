package tree

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/gofrs/flock"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/game/variants"
)

// GrowTree implements api.Trees.
func (t *Trees) GrowTree(ctx context.Context, name string, request api.GrowRequest) (api.TreeSummary, error) {
	err := cmp.Or(CheckName(name), checkRequest(&request))
	if err == nil {
		err = t.createIfNew(name, &request)
	}
	if err == nil {
		err = t.start(name, func(gr *growth) error { return gr.begin(&request) })
	}
	if err != nil {
		return api.TreeSummary{}, err
	}
	return t.TreeSummary(ctx, name)
}

func checkRequest(request *api.GrowRequest) error {
	_, knownSide := plans[cmp.Or(request.Side, api.Both)]
	switch {
	case !knownSide:
		return api.Invalidf("a side is white, black or both, not %.40q", request.Side)
	case min(request.TimeMS, request.TotalTimeMS, request.LeaseMS, int64(request.Depth), int64(request.Positions)) < 0:
		return api.Invalidf("a time, a depth or a number of positions cannot be negative")
	case request.PGN == "":
		return nil
	case !variants.IsChess(request.Position):
		return api.Invalidf("a repertoire in PGN works only in chess")
	case request.FEN != "":
		return api.Invalidf("give a tree a FEN or a repertoire, not both")
	}
	root, err := repertoireRoot(request.PGN, request.Chess960)
	request.FEN, request.Chess960 = root.FEN, root.Chess960
	return err
}

// readRoot returns the game and the root that a request names.
func readRoot(request api.Position) (rules, position, error) {
	request.Moves = nil
	setup, board, err := variants.Read(request)
	if err != nil {
		return rules{}, position{}, err
	}
	r := rules{Variant: cmp.Or(setup.Variant, request.Variant), Definition: setup.Definition}
	if r.isChess() {
		start, _ := chess.ParseFEN(setup.FEN, setup.Chess960) // Read has checked it
		r = rules{Chess960: start.Chess960()}
	}
	return r, r.describe(board), nil
}

func (t *Trees) createIfNew(name string, request *api.GrowRequest) error {
	if _, err := readHeader(t.db, name); api.KindOf(err) != api.NotFound {
		return err
	}
	if _, _, err := variants.Read(request.Position); err != nil {
		return err
	}
	r, root, err := readRoot(request.Position)
	switch {
	case err != nil:
		return err
	case root.outcome != "":
		return api.Invalidf("the game is over (%s), so there is nothing to grow", root.outcome)
	}
	if err := create(t.db, name, r, root); err != nil {
		return fmt.Errorf("creating the tree: %w", err)
	}
	return nil
}

// resume goes on with the growth that a tree had when its coordinator went down, if any.
func (t *Trees) resume(name string) error {
	h, err := readHeader(t.db, name)
	if err != nil || !h.Resume || h.Growth.Ended() {
		return err
	}
	t.config.Logger.Info("going on with a tree's growth", "tree", name, "positions", h.Growth.Positions)
	return t.start(name, func(gr *growth) error { return gr.steer(gr.Growth.Moves) })
}

// start locks a tree, and runs a growth once prepare has set it up.
func (t *Trees) start(name string, prepare func(*growth) error) error {
	h, lock, err := t.lock(name)
	if err != nil {
		return err
	}
	gr := newGrowth(t, h)
	err = prepare(gr)
	if err == nil {
		err = gr.save()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	err = cmp.Or(err, context.Cause(t.closing))
	if err != nil {
		gr.release(lock)
		return err
	}
	t.growths[h.id] = gr
	t.running.Go(func() {
		gr.run()
		t.mu.Lock()
		defer t.mu.Unlock()
		if gr.unsaved.Load() == nil {
			delete(t.growths, h.id)
		}
		gr.release(lock)
	})
	return nil
}

func (gr *growth) release(lock *flock.Flock) {
	gr.stop(nil)
	gr.graph.close()
	lock.Close()
	close(gr.done)
}

// begin takes in a request for a new growth.
func (gr *growth) begin(request *api.GrowRequest) error {
	if err := gr.checkRoot(request); err != nil {
		return err
	}
	if _, err := gr.graph.follow(gr.rules, request.Moves); err != nil {
		return err // before anything has changed
	}
	var warnings []string
	_, err := gr.trees.db.Exec(`UPDATE trees SET stop = 0 WHERE id = ?`, gr.id)
	if err == nil && request.PGN != "" {
		warnings, err = gr.graph.addRepertoire(gr.rules, request.PGN, func() error {
			if len(gr.graph.nodes) < cacheNodes {
				return gr.graph.err
			}
			return gr.save()
		})
	}
	if err != nil {
		return err
	}

	settings := &gr.Settings
	if request.TimeMS > 0 || request.Depth > 0 || request.Nodes > 0 {
		settings.TimeMS, settings.Depth, settings.Nodes = request.TimeMS, request.Depth, request.Nodes
	} else if gr.limits().None() {
		settings.TimeMS = api.DefaultFileTimeMS
	}
	settings.Side = cmp.Or(request.Side, settings.Side, api.Both)
	gr.Resume, gr.Engine = gr.trees.config.Resume, cmp.Or(request.Engine, settings.Engine)
	gr.MixEngines, gr.LeaseMS = request.MixEngines, request.LeaseMS
	gr.Growth = api.Growth{State: api.Running, Started: time.Now(), Limit: request.Positions, TotalTimeMS: request.TotalTimeMS, Warnings: warnings}
	err = gr.steer(request.Moves)
	if err == nil {
		gr.Growth.Before = gr.bestMove()
		gr.Growth.Best = gr.Growth.Before
	}
	return err
}

// checkRoot refuses a request that names another game or root than the tree has.
func (gr *growth) checkRoot(request *api.GrowRequest) error {
	otherGame := api.Invalidf("the tree %s is of another game (%s): give a new tree another name", gr.name, gr.rules)
	if request.PGN != "" {
		if !gr.rules.isChess() {
			return otherGame
		}
		return nil // its games may start anywhere in the tree
	}
	asked := request.Position
	if asked.Variant == "" && asked.Definition == "" {
		asked.Variant, asked.Definition = gr.rules.Variant, gr.rules.Definition
	}
	asked.Chess960 = asked.Chess960 || gr.rules.Chess960
	r, root, err := readRoot(asked)
	switch {
	case err != nil:
		return err
	case r.String() != gr.rules.String() || r.Definition != gr.rules.Definition:
		return otherGame
	case asked.FEN != "" && gr.graph.find(gr.graph.keyOf(root)) != gr.graph.root():
		return api.Invalidf("the tree %s has another root, %s: name a position in it by its moves, or give a new tree another name", gr.name, gr.graph.root().fen)
	}
	return nil
}

// steer adds a line to the tree, and makes its end the place where the tree grows.
func (gr *growth) steer(moves []string) error {
	at, err := gr.graph.start(gr.rules)
	if err != nil {
		return err
	}
	var san []string
	path := []*node{at.node}
	_, err = at.playAll(moves, func(c cursor, move game.Move) (cursor, error) {
		next, err := c.extend(move)
		san, path = append(san, c.board.SAN(move)), append(path, next.node)
		return next, err
	})
	if err != nil {
		return err
	}
	for _, n := range path {
		gr.path = append(gr.path, n.id)
	}
	gr.Growth.Moves = san
	gr.graph.backUp(path...)
	return gr.graph.err
}
