-- Format 3 knows who can read each repository, and which force-pushes came after an approval.

-- public or private, with when a source last said so. NULL until one does.
ALTER TABLE _repos ADD COLUMN visibility TEXT;
ALTER TABLE _repos ADD COLUMN visibility_ms INTEGER;

-- The force-pushes that came after an approval. See derive.LatePush.
CREATE TABLE _late_pushes (
    repo        TEXT NOT NULL COLLATE NOCASE,
    number      INTEGER NOT NULL,
    anchor      TEXT NOT NULL,
    occurred_at TEXT NOT NULL,
    actor       TEXT COLLATE NOCASE,
    approvers   TEXT,
    more        BOOLEAN NOT NULL,
    in_review   BOOLEAN NOT NULL
);
CREATE INDEX _late_pushes_of_pull ON _late_pushes (repo, number);

-- With these columns the common filters are counted without reading the wide rows.
DROP INDEX _pulls_listed;
CREATE INDEX _pulls_listed ON _pulls (repo, number, state, draft, author, milestone, created_at, gone_ms,
    former_author);
