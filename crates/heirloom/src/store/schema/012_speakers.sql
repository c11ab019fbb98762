-- For a search among one speaker's items. Agents' conversations have no speakers, and take no room here.
CREATE INDEX items_by_speaker ON items (space, speaker, said_at, num) WHERE speaker IS NOT NULL;

-- The built-in models now embed a fact without its speaker's name. The jobs are urgent, as those of new facts are.
INSERT INTO jobs (space, kind, model, target, due_at)
SELECT models.space, 'embed', models.num, passages.num, -800000000000000000
FROM models CROSS JOIN items CROSS JOIN passages CROSS JOIN vectors
WHERE models.name IN (
    'sentence-transformers/all-MiniLM-L6-v2', 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2')
AND items.space = models.space AND items.kind = 'fact' AND items.speaker IS NOT NULL
AND passages.space = models.space AND passages.item = items.num
AND vectors.space = models.space AND vectors.model = models.num AND vectors.passage = passages.num
ON CONFLICT DO NOTHING;
