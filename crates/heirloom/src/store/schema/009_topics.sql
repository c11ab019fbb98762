-- One row for each fact, so that the facts on a topic are found without reading the others.
CREATE TABLE fact_topics (
    space BIGINT NOT NULL,
    item BIGINT NOT NULL,
    -- The speaker or else the author. Empty without either.
    person TEXT NOT NULL,
    said_at BIGINT NOT NULL,
    -- 0 for a fact that fades, 1 for one that lasts, and 2 for a rule or a health constraint.
    standing BIGINT NOT NULL,
    -- One bit for each topic.
    topics BIGINT NOT NULL,
    PRIMARY KEY (space, item)
) WITHOUT ROWID;
CREATE INDEX fact_topics_by_person ON fact_topics (space, person, said_at, topics, item);
CREATE INDEX fact_topics_by_standing ON fact_topics (space, standing, said_at, topics, item);
