-- Whose space it is: see `Ownership`. Null until a token writes to it or names it.
ALTER TABLE spaces ADD COLUMN ownership TEXT;
ALTER TABLE spaces ADD COLUMN owner TEXT;

-- The token's holder owns the space. Kept here too, since a grant can come before its space and outlive it.
ALTER TABLE grants ADD COLUMN owns BIGINT NOT NULL DEFAULT 0;

-- "I" in the item is the space's owner, whoever its author is.
ALTER TABLE items ADD COLUMN of_owner BIGINT NOT NULL DEFAULT 0;

-- The engine finds the owners of existing spaces when it opens the store.
INSERT INTO counters (space, name, value) SELECT 0, 'unknown owners', 1 WHERE EXISTS (SELECT 1 FROM tokens);
