-- Tables start with an underscore and may change with a migration. Query the views.
--
-- Every table of pull request data carries repo and number itself, because a view that joins
-- to get them cannot be searched from the right side of a LEFT JOIN.
-- Times are declared TEXT, which drivers leave alone. Long texts come last in a row,
-- so that reading the other columns does not walk through them.

CREATE TABLE _settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE _repos (
    id           INTEGER PRIMARY KEY, -- GitHub's; negative until a source shows it
    repo         TEXT NOT NULL COLLATE NOCASE UNIQUE,
    named_at     INTEGER NOT NULL,    -- when GitHub was last seen to use that name
    former_names TEXT,                -- JSON
    synced_at    TEXT,
    marks        TEXT                 -- JSON: where the next sync carries on
);

CREATE TABLE _pulls (
    id             INTEGER PRIMARY KEY,
    repo           TEXT NOT NULL COLLATE NOCASE,
    number         INTEGER NOT NULL,
    github_id      INTEGER,
    state          TEXT,
    draft          INTEGER,
    author         TEXT COLLATE NOCASE,
    author_id      INTEGER,
    author_type    TEXT,
    created_at     TEXT,
    updated_at     TEXT,
    closed_at      TEXT,
    merged_at      TEXT,
    merged_by      TEXT COLLATE NOCASE,
    merged_by_id   INTEGER,
    merged_by_type TEXT,
    merge_sha      TEXT,
    base_ref       TEXT,
    base_sha       TEXT,
    head_repo      TEXT COLLATE NOCASE,
    head_ref       TEXT,
    head_sha       TEXT,
    milestone      TEXT,
    additions      INTEGER,
    deletions      INTEGER,
    changed_files  INTEGER,
    checks_state   TEXT,
    gone_ms        INTEGER,
    edited_at      TEXT,
    api_read_ms    INTEGER,
    fingerprint    TEXT,    -- what the listing showed before the last read
    watch          TEXT,    -- thread resolution and checks, as of the last read
    rechecks       INTEGER, -- further reads that it is owed
    at_odds        INTEGER, -- in how many ways the API itself showed events and state that disagree
    title          TEXT,
    assignees      TEXT,    -- JSON, as are the next six
    reviewers      TEXT,
    closes         TEXT,
    reactions      TEXT,
    former_author  TEXT,
    reads          TEXT,
    detail         TEXT,
    origin         TEXT NOT NULL, -- which ranks spoke of which fields, and when
    body           TEXT,
    UNIQUE (repo, number)
);

CREATE TABLE _labels (
    repo     TEXT NOT NULL COLLATE NOCASE,
    number   INTEGER NOT NULL,
    label    TEXT NOT NULL,
    label_id INTEGER,
    PRIMARY KEY (repo, number, label)
) WITHOUT ROWID;

CREATE TABLE _files (
    repo      TEXT NOT NULL COLLATE NOCASE,
    number    INTEGER NOT NULL,
    path      TEXT NOT NULL,
    additions INTEGER NOT NULL,
    deletions INTEGER NOT NULL,
    PRIMARY KEY (repo, number, path)
) WITHOUT ROWID;

-- Timeline rows and review comments, standing or vanished.
CREATE TABLE _items (
    id             INTEGER PRIMARY KEY,
    repo           TEXT NOT NULL COLLATE NOCASE,
    number         INTEGER NOT NULL,
    repo_id        INTEGER NOT NULL,
    seq            INTEGER NOT NULL,
    kind           TEXT NOT NULL,
    gone_ms        INTEGER,
    anchor         TEXT NOT NULL,
    github_id      INTEGER,
    occurred_at    TEXT,
    actor          TEXT COLLATE NOCASE,
    actor_id       INTEGER,
    actor_type     TEXT,
    subject        TEXT,
    sha            TEXT,
    prior          TEXT,
    target_id      INTEGER,
    committer      TEXT COLLATE NOCASE,
    committer_id   INTEGER,
    committer_type TEXT,
    review_id      INTEGER,
    thread_id      INTEGER,
    path           TEXT,
    line           INTEGER,
    hunk_id        INTEGER,
    resolved       INTEGER,
    edited_at      TEXT,
    reactions      TEXT,
    former_actor   TEXT,
    sources        TEXT NOT NULL,
    origin         TEXT NOT NULL,
    detail         TEXT,
    body           TEXT
);
CREATE INDEX _items_of_pull ON _items (repo, number, seq);

-- Every comment of a thread repeats its diff hunk, so each is stored once for a pull request.
CREATE TABLE _hunks (
    id   INTEGER PRIMARY KEY,
    hunk TEXT NOT NULL
);

CREATE TABLE _revisions (
    id          INTEGER PRIMARY KEY,
    repo        TEXT NOT NULL COLLATE NOCASE,
    number      INTEGER NOT NULL,
    anchor      TEXT NOT NULL,
    kind        TEXT NOT NULL,
    github_id   INTEGER,
    occurred_at TEXT,
    editor      TEXT COLLATE NOCASE,
    editor_id   INTEGER,
    editor_type TEXT,
    title_only  INTEGER NOT NULL,
    subject     TEXT,
    body        TEXT
);
CREATE INDEX _revisions_of_pull ON _revisions (repo, number);

CREATE TABLE _pull_gaps (
    repo   TEXT NOT NULL COLLATE NOCASE,
    number INTEGER NOT NULL,
    source TEXT NOT NULL,
    reason TEXT NOT NULL,
    anchor TEXT,
    field  INTEGER,
    detail TEXT NOT NULL
);
CREATE INDEX _pull_gaps_of_pull ON _pull_gaps (repo, number);

CREATE TABLE _repo_gaps (
    repo   TEXT NOT NULL COLLATE NOCASE,
    reason TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (repo, reason)
) WITHOUT ROWID;

-- Pull requests waiting to be read. A row leaves in the transaction that stores its read.
CREATE TABLE _due (
    repo        TEXT NOT NULL COLLATE NOCASE,
    number      INTEGER NOT NULL,
    cause       TEXT NOT NULL,
    alone       INTEGER NOT NULL,
    fingerprint TEXT,
    items       INTEGER,
    threads     INTEGER,
    failure     TEXT,
    PRIMARY KEY (repo, number)
) WITHOUT ROWID;

CREATE TABLE _runs (
    id          INTEGER PRIMARY KEY,
    command     TEXT NOT NULL,
    version     TEXT NOT NULL,
    via         TEXT,
    targets     TEXT,
    started_at  TEXT NOT NULL,
    finished_at TEXT,
    outcome     TEXT NOT NULL,
    pulls       INTEGER NOT NULL DEFAULT 0,
    requests    INTEGER NOT NULL DEFAULT 0,
    units       INTEGER NOT NULL DEFAULT 0,
    error       TEXT
);

CREATE TABLE _targets (
    target  TEXT PRIMARY KEY COLLATE NOCASE,
    options TEXT NOT NULL, -- JSON
    synced_at TEXT         -- of its stalest repository
);

-- What forget has removed. It names an account; or a repository, narrowed by number and anchor.
CREATE TABLE _tombstones (
    account    TEXT COLLATE NOCASE,
    account_id INTEGER,
    repo       TEXT COLLATE NOCASE,
    repo_id    INTEGER,
    number     INTEGER,
    anchor     TEXT
);
