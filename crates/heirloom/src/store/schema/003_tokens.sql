-- A revoked token keeps its row: a store that ever had a token never opens up again.
CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    -- SHA-256 of the secret, which is random and long, so a slow hash would add nothing.
    hash BYTEA NOT NULL UNIQUE,
    person TEXT NOT NULL,
    access TEXT NOT NULL,
    all_spaces BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
) WITHOUT ROWID;

-- By name, since a token may be given a space before the space's first write.
CREATE TABLE grants (
    token TEXT NOT NULL,
    space_name TEXT NOT NULL,
    PRIMARY KEY (token, space_name)
) WITHOUT ROWID;
