-- The copies of notebooks that a space is kept in step with. An export leaves them out.
CREATE TABLE notebooks (
    space BIGINT NOT NULL,
    -- The copy holds it too, so another folder at the same path is not taken for it.
    token BYTEA NOT NULL,
    path TEXT NOT NULL,
    -- JSON.
    mode TEXT NOT NULL,
    PRIMARY KEY (space, token)
) WITHOUT ROWID;
