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
