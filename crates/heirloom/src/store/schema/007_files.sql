-- The files of indexed folders. A file's notes are the items whose thread is its key.
CREATE TABLE files (
    space BIGINT NOT NULL,
    -- From the path that it was first seen at, and kept when it is renamed.
    key TEXT NOT NULL,
    path TEXT NOT NULL,
    -- Its size and times when it was read. Empty if they cannot be trusted.
    stamp TEXT NOT NULL,
    -- A hash of its sections, after masking. Null if it was skipped.
    digest BYTEA,
    -- Why it was skipped, as JSON.
    skipped TEXT NOT NULL,
    PRIMARY KEY (space, key)
) WITHOUT ROWID;
