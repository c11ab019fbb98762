-- Times are microseconds since 1970, offsets are minutes, flags are 0 or 1, ids are 16 bytes.

CREATE TABLE spaces (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    created_at BIGINT NOT NULL
) WITHOUT ROWID;

-- Running totals, and the numbers handed out so far. Space 0 is the store itself.
CREATE TABLE counters (
    space BIGINT NOT NULL,
    name TEXT NOT NULL,
    value BIGINT NOT NULL,
    PRIMARY KEY (space, name)
) WITHOUT ROWID;

CREATE TABLE items (
    space BIGINT NOT NULL,
    num BIGINT NOT NULL,
    id BYTEA NOT NULL,
    kind TEXT NOT NULL,
    ref TEXT,
    thread TEXT,
    role TEXT NOT NULL,
    speaker TEXT,
    agent TEXT,
    source TEXT,
    author TEXT,
    said_at BIGINT NOT NULL,
    said_offset BIGINT NOT NULL,
    recorded_at BIGINT NOT NULL,
    -- A hash of kind, thread, role, speaker and text.
    wording BYTEA NOT NULL,
    importance DOUBLE PRECISION NOT NULL,
    -- The status that it ends with; before valid_to it reads as current.
    status TEXT NOT NULL,
    valid_from BIGINT NOT NULL,
    valid_to BIGINT,
    pinned BIGINT NOT NULL,
    thread_only BIGINT NOT NULL,
    expires_at BIGINT,
    forgotten_at BIGINT,
    recalls BIGINT NOT NULL,
    last_recalled_at BIGINT,
    injections BIGINT NOT NULL,
    -- A fact that repeats an earlier one.
    merged BIGINT NOT NULL,
    -- The last five can be long, and reading a column means reading those before it.
    fact TEXT,
    events TEXT NOT NULL,
    tags TEXT NOT NULL,
    metadata TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (space, num)
);
CREATE UNIQUE INDEX items_by_id ON items (space, id);
CREATE INDEX items_by_wording ON items (space, wording);
CREATE INDEX items_by_time ON items (space, said_at, num);
CREATE INDEX items_by_thread ON items (space, thread, num);
CREATE INDEX items_by_kind ON items (space, kind, said_at, num);

CREATE TABLE tags (
    space BIGINT NOT NULL,
    tag TEXT NOT NULL,
    item BIGINT NOT NULL,
    PRIMARY KEY (space, tag, item)
) WITHOUT ROWID;

-- The ids under which other sources know a message.
CREATE TABLE aliases (
    space BIGINT NOT NULL,
    id BYTEA NOT NULL,
    item BIGINT NOT NULL,
    source TEXT,
    PRIMARY KEY (space, id)
) WITHOUT ROWID;
CREATE INDEX aliases_by_item ON aliases (space, item);

CREATE TABLE tombstones (
    space BIGINT NOT NULL,
    id BYTEA NOT NULL,
    -- For a message in a thread: a hash of thread and role, its source, and when it was said.
    turn BYTEA,
    source TEXT,
    said_at BIGINT,
    erased_at BIGINT NOT NULL,
    erased_by TEXT,
    PRIMARY KEY (space, id)
) WITHOUT ROWID;
CREATE INDEX tombstones_by_turn ON tombstones (space, turn, said_at);

-- A job with a model is about a passage; with model 0, about an item.
CREATE TABLE jobs (
    space BIGINT NOT NULL,
    kind TEXT NOT NULL,
    model BIGINT NOT NULL,
    target BIGINT NOT NULL,
    -- The end of a lease, or of the wait after a failure.
    due_at BIGINT NOT NULL DEFAULT 0,
    failures BIGINT NOT NULL DEFAULT 0,
    last_error TEXT,
    PRIMARY KEY (space, kind, model, target)
) WITHOUT ROWID;
