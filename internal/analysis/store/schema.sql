-- Requests and reports are JSON, as in the HTTP API. Times are Unix milliseconds.

-- The results of analysis. One position may have several, if none covers the others.
CREATE TABLE results (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    position TEXT NOT NULL, -- root.Basis.Position
    board    TEXT NOT NULL, -- the FEN without its counters
    kept     INTEGER NOT NULL,
    request  TEXT NOT NULL,
    report   TEXT NOT NULL  -- without a checkpoint if it came from a state folder of version 1
);
CREATE INDEX results_by_position ON results (position);
CREATE INDEX results_by_board ON results (board);

-- Detached searches. An uploaded file and its output are in searches/search-ID/.
CREATE TABLE searches (
    id     TEXT PRIMARY KEY,
    record TEXT NOT NULL -- store.Search
);

-- An analysis tree. Its name is NULL while it is being deleted.
CREATE TABLE trees (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    name   TEXT UNIQUE,
    rules  TEXT NOT NULL,             -- JSON: the game
    record TEXT NOT NULL,             -- JSON: the settings, the engines and the latest growth
    stop   INTEGER NOT NULL DEFAULT 0 -- asks the process that grows the tree to stop
);

-- A position of a tree. The fields of tree.node explain the columns.
CREATE TABLE tree_nodes (
    id             INTEGER PRIMARY KEY, -- the tree's id << 32, plus a number that is 0 at the root
    key            BLOB NOT NULL UNIQUE,
    fen            TEXT NOT NULL,
    white          INTEGER NOT NULL,
    first_parent   INTEGER NOT NULL,
    state          INTEGER NOT NULL,
    rest_score     INTEGER NOT NULL,
    rest_depth     INTEGER NOT NULL,
    rest_pv        TEXT NOT NULL,
    requested      INTEGER NOT NULL,
    in_repertoire  INTEGER NOT NULL,
    shuffling      INTEGER NOT NULL,
    score          INTEGER NOT NULL,
    plies          INTEGER NOT NULL,
    cost_both      INTEGER NOT NULL,
    cost_white     INTEGER NOT NULL,
    cost_black     INTEGER NOT NULL,
    cost_requested INTEGER NOT NULL,
    size           INTEGER NOT NULL
);

-- A move from one position of a tree to another.
CREATE TABLE tree_edges (
    parent     INTEGER NOT NULL,
    move       TEXT NOT NULL,
    child      INTEGER NOT NULL,
    repertoire INTEGER NOT NULL,
    PRIMARY KEY (parent, move)
) WITHOUT ROWID;
CREATE INDEX tree_edges_by_child ON tree_edges (child);
