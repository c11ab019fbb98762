-- For a search among one speaker's items. Agents' conversations have no speakers, and take no room here.
CREATE INDEX items_by_speaker ON items (space, speaker, said_at, num) WHERE speaker IS NOT NULL;
