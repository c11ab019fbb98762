-- All that is here can be rebuilt from the items.

CREATE TABLE threads (
    space BIGINT NOT NULL,
    name TEXT NOT NULL,
    num BIGINT NOT NULL,
    -- The position that its next message gets.
    next_position BIGINT NOT NULL,
    PRIMARY KEY (space, name)
) WITHOUT ROWID;

-- The unit of search: the bytes of an item's text from `first_byte` up to `end_byte`.
CREATE TABLE passages (
    space BIGINT NOT NULL,
    num BIGINT NOT NULL,
    item BIGINT NOT NULL,
    first_byte BIGINT NOT NULL,
    end_byte BIGINT NOT NULL,
    -- Its number among the item's passages, from 0.
    part BIGINT NOT NULL,
    -- Its thread's number times 2^32, plus its message's position there. 0 for whatever is not a message in a thread.
    place BIGINT NOT NULL,
    -- What ranking knows of its wording, packed.
    traits BYTEA NOT NULL,
    PRIMARY KEY (space, num)
) WITHOUT ROWID;
CREATE INDEX passages_by_item ON passages (space, item);
CREATE INDEX passages_by_place ON passages (space, place, part);

-- Each speaker, under each term of their name.
CREATE TABLE speakers (
    space BIGINT NOT NULL,
    term TEXT NOT NULL,
    name TEXT NOT NULL,
    items BIGINT NOT NULL,
    PRIMARY KEY (space, term, name)
) WITHOUT ROWID;

-- Packed lists of the passages that hold a term. `through` is the block's last passage, or the largest
-- BIGINT for the block that is still growing.
CREATE TABLE postings (
    space BIGINT NOT NULL,
    term TEXT NOT NULL,
    through BIGINT NOT NULL,
    block BYTEA NOT NULL,
    PRIMARY KEY (space, term, through)
) WITHOUT ROWID;

CREATE TABLE models (
    space BIGINT NOT NULL,
    name TEXT NOT NULL,
    num BIGINT NOT NULL,
    -- 0 until its first vector is stored.
    dimensions BIGINT NOT NULL,
    -- Passages up to this one have a vector of this model, or a job to make one.
    queued_through BIGINT NOT NULL,
    used_at BIGINT NOT NULL,
    PRIMARY KEY (space, name)
) WITHOUT ROWID;

CREATE TABLE vectors (
    space BIGINT NOT NULL,
    model BIGINT NOT NULL,
    passage BIGINT NOT NULL,
    -- One signed byte a dimension.
    vector BYTEA NOT NULL,
    PRIMARY KEY (space, model, passage)
);

-- Apart from the vectors, since far fewer of these rows are read.
CREATE TABLE word_signs (
    space BIGINT NOT NULL,
    model BIGINT NOT NULL,
    passage BIGINT NOT NULL,
    -- For each content word, one bit a dimension.
    signs BYTEA NOT NULL,
    PRIMARY KEY (space, model, passage)
);
