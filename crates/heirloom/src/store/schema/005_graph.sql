-- A name. Names that the user has joined share a root, which is the entity that readers see.
CREATE TABLE entities (
    space BIGINT NOT NULL,
    num BIGINT NOT NULL,
    -- The name without what spellings differ in.
    folded TEXT NOT NULL,
    name TEXT NOT NULL,
    -- What the user joined it to, so that undoing one join keeps the others.
    parent BIGINT,
    root BIGINT NOT NULL,
    -- How many edges were stated with this very name, hidden ones too.
    edges_out BIGINT NOT NULL,
    edges_in BIGINT NOT NULL,
    PRIMARY KEY (space, num)
);
CREATE UNIQUE INDEX entities_by_name ON entities (space, folded);
CREATE INDEX entities_by_root ON entities (space, root);

-- An edge has the validity and the visibility of its item, which is a fact.
CREATE TABLE edges (
    space BIGINT NOT NULL,
    num BIGINT NOT NULL,
    item BIGINT NOT NULL,
    subject BIGINT NOT NULL,
    object BIGINT NOT NULL,
    subject_root BIGINT NOT NULL,
    object_root BIGINT NOT NULL,
    -- As the fact spells them.
    subject_name TEXT NOT NULL,
    predicate TEXT NOT NULL,
    object_name TEXT NOT NULL,
    PRIMARY KEY (space, num)
);
CREATE INDEX edges_by_item ON edges (space, item, num);
CREATE INDEX edges_by_subject ON edges (space, subject_root, num);
CREATE INDEX edges_by_object ON edges (space, object_root, num);
CREATE INDEX edges_by_predicate ON edges (space, predicate, num);

-- Facts that name an entity without stating an edge to it. Sleep derives them from the text.
CREATE TABLE mentions (
    space BIGINT NOT NULL,
    entity BIGINT NOT NULL,
    item BIGINT NOT NULL,
    PRIMARY KEY (space, entity, item)
) WITHOUT ROWID;
CREATE INDEX mentions_by_item ON mentions (space, item);
