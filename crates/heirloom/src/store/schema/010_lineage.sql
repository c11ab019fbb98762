-- JSON: the forgotten parts of a message. Null if there are none.
ALTER TABLE items ADD COLUMN hidden TEXT;

-- The messages that an item was made from, other than a fact's own source. A moved fact's is in another space.
CREATE TABLE origins (
    space BIGINT NOT NULL,
    item BIGINT NOT NULL,
    message BYTEA NOT NULL,
    PRIMARY KEY (space, item, message)
) WITHOUT ROWID;
CREATE INDEX origins_by_message ON origins (space, message);

-- Hashes of each fact's distinctive words, which lead from an echo to its fact.
CREATE TABLE fact_words (
    space BIGINT NOT NULL,
    item BIGINT NOT NULL,
    word BIGINT NOT NULL,
    -- The fact is forgotten or in dispute, or has an end.
    lapses BIGINT NOT NULL,
    PRIMARY KEY (space, item, word)
) WITHOUT ROWID;
CREATE INDEX fact_words_by_word ON fact_words (space, word, item);
CREATE INDEX fact_words_lapsing ON fact_words (space, word, item) WHERE lapses = 1;

-- Spaces that share statements. Each of the two has a row.
CREATE TABLE space_links (
    space BIGINT NOT NULL,
    other BIGINT NOT NULL,
    -- Facts from this space's messages go to the other.
    is_home BIGINT NOT NULL,
    PRIMARY KEY (space, other)
) WITHOUT ROWID;

-- Hashes of the words that were erased from a turn that is still under way, to keep them out of its reply.
CREATE TABLE erased_words (
    space BIGINT NOT NULL,
    thread BIGINT NOT NULL,
    word BIGINT NOT NULL,
    erased_at BIGINT NOT NULL,
    PRIMARY KEY (space, thread, word)
) WITHOUT ROWID;

-- The engine traces what is already stored when it opens the store. Space 0 says that any such work is left.
INSERT INTO counters (space, name, value) SELECT space, 'untraced items', value FROM counters WHERE name = 'items';
INSERT INTO counters (space, name, value) SELECT 0, 'untraced items', 1 FROM counters WHERE name = 'spaces';
