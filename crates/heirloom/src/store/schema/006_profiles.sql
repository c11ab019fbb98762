-- One row for each fact, so that a person's profile is found without reading the others.
CREATE TABLE profile_facts (
    space BIGINT NOT NULL,
    item BIGINT NOT NULL,
    -- The speaker or else the author. Empty without either.
    person TEXT NOT NULL,
    enduring BIGINT NOT NULL,
    said_at BIGINT NOT NULL,
    due_at BIGINT,
    PRIMARY KEY (space, item)
) WITHOUT ROWID;
CREATE INDEX profile_facts_by_time ON profile_facts (space, person, enduring, said_at, item);
CREATE INDEX profile_facts_by_date ON profile_facts (space, person, due_at, item) WHERE due_at IS NOT NULL;

CREATE INDEX items_pinned ON items (space, num) WHERE pinned = 1;
CREATE INDEX items_recalled ON items (space, kind, last_recalled_at, num) WHERE last_recalled_at IS NOT NULL;
CREATE INDEX facts_repeated ON facts (space, said_at, place) WHERE merged_into IS NOT NULL;
