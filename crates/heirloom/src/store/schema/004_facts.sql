-- One row for each item of kind fact. `source`, `replaced_by` and `merged_into` repeat items.fact, to be looked up.
CREATE TABLE facts (
    space BIGINT NOT NULL,
    id BYTEA NOT NULL,
    source BYTEA,
    replaced_by BYTEA,
    merged_into BYTEA,
    said_at BIGINT NOT NULL,
    -- Orders what was said at one instant: the number of its source, or its own.
    place BIGINT NOT NULL,
    -- JSON: what the rules read in it, and the user's rulings.
    reading TEXT NOT NULL,
    PRIMARY KEY (space, id)
);
CREATE INDEX facts_by_source ON facts (space, source);
CREATE INDEX facts_by_replacement ON facts (space, replaced_by);
CREATE INDEX facts_by_original ON facts (space, merged_into, said_at, place);

-- Facts that may bear on each other share a key, which is a hash of some of their words.
CREATE TABLE fact_keys (
    space BIGINT NOT NULL,
    fact BYTEA NOT NULL,
    hash BIGINT NOT NULL,
    said_at BIGINT NOT NULL,
    place BIGINT NOT NULL,
    -- Nothing said after this can change the fact.
    open_until BIGINT NOT NULL,
    PRIMARY KEY (space, fact, hash)
) WITHOUT ROWID;
CREATE INDEX fact_keys_by_time ON fact_keys (space, hash, said_at, place);
CREATE INDEX fact_keys_by_end ON fact_keys (space, hash, open_until, said_at, place);

-- Which version of which extractor has read an item.
CREATE TABLE extractions (
    space BIGINT NOT NULL,
    item BIGINT NOT NULL,
    extractor TEXT NOT NULL,
    version BIGINT NOT NULL,
    PRIMARY KEY (space, item, extractor)
) WITHOUT ROWID;

-- With these, upkeep reads only what is new since it last ran.
CREATE INDEX items_often_recalled ON items (space, last_recalled_at, num) WHERE recalls >= 5;
CREATE INDEX items_by_expiry ON items (space, expires_at) WHERE expires_at IS NOT NULL;
