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
    -- Derived from the timeline at each write; see package facts.
    author_is_bot         INTEGER,
    ready_at              TEXT,
    first_response_at     TEXT,
    first_review_at       TEXT,
    first_approval_at     TEXT,
    draft_seconds         INTEGER,
    queue_seconds         INTEGER,
    review_rounds         INTEGER,
    force_pushes          INTEGER,
    commits               INTEGER,
    human_comments        INTEGER,
    bot_comments          INTEGER,
    approvals             INTEGER,
    approvers             TEXT,
    bot_approvals         INTEGER,
    approved_head         INTEGER,
    change_requests       INTEGER,
    unresolved_threads    INTEGER,
    self_merged           INTEGER,
    pushed_after_approval INTEGER,
    approver_committed    INTEGER,
    force_pushed_after_approval INTEGER,
    landed_at             TEXT,
    title          TEXT,
    revert_claims  TEXT,    -- JSON: what it says of reverts; see package revert
    hashes         TEXT,    -- of its commits, shortened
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

-- Filtering a large repository's list reads this instead of the wide rows.
CREATE INDEX _pulls_listed ON _pulls (repo, number, state, draft, author, milestone, created_at, force_pushed_after_approval);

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
    hunk_length    INTEGER, -- in bytes, if only the start of that hunk is meant
    resolved       INTEGER,
    edited_at      TEXT,
    reactions      TEXT,
    former_actor   TEXT,
    sources        TEXT NOT NULL,
    origin         TEXT NOT NULL,
    detail         TEXT,
    body           TEXT
);
-- With the kind in it, a view of one kind passes over the other rows unread.
CREATE INDEX _items_of_pull ON _items (repo, number, seq, kind);
CREATE INDEX _reviews ON _items (repo, number, occurred_at, actor, actor_type, subject, kind, gone_ms)
    WHERE kind = 'reviewed' AND gone_ms IS NULL;
CREATE INDEX _reacted ON _items (repo, number) WHERE reactions IS NOT NULL;
CREATE INDEX _vanished ON _items (repo, number) WHERE gone_ms IS NOT NULL;

-- Every comment of a thread repeats its diff hunk, and threads in one hunk each have the start of it
-- up to their own line. So a pull request stores only the longest.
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

-- Derived: the stretches of time under a label, a milestone, a state or a review request.
CREATE TABLE _spans (
    repo       TEXT NOT NULL COLLATE NOCASE,
    number     INTEGER NOT NULL,
    n          INTEGER NOT NULL,
    sort       TEXT NOT NULL,
    name       TEXT,
    started_at TEXT,
    ended_at   TEXT,
    started_by TEXT COLLATE NOCASE,
    ended_by   TEXT COLLATE NOCASE,
    outcome    TEXT,
    inferred   INTEGER NOT NULL,
    PRIMARY KEY (repo, number, n)
) WITHOUT ROWID;

-- Derived from all of _pulls at once, and so the same in whatever order they came.
CREATE TABLE _reverts (
    repo            TEXT NOT NULL COLLATE NOCASE,
    number          INTEGER,
    sha             TEXT,
    reverted_repo   TEXT COLLATE NOCASE,
    reverted_number INTEGER,
    reverted_sha    TEXT,
    landed          INTEGER NOT NULL,
    partial         INTEGER NOT NULL,
    standing        INTEGER NOT NULL,
    evidence        TEXT NOT NULL,
    occurred_at     TEXT
);
CREATE INDEX _reverts_by ON _reverts (repo, number);
CREATE INDEX _reverts_of ON _reverts (reverted_repo, reverted_number);

-- The search index holds no copy of the texts. Its rowid is a row's id, plus 2^40 for an item and 2^41 for
-- a revision. New rows are indexed in bulk, which is several times cheaper, up to the ids in _indexed.
-- A row that is already indexed is kept true by the triggers. Nothing here needs more than SQLite 3.40.
CREATE VIRTUAL TABLE _search USING fts5(title, body, content = '', tokenize = 'unicode61 remove_diacritics 2');
CREATE TABLE _indexed (pulls INTEGER NOT NULL, items INTEGER NOT NULL, revisions INTEGER NOT NULL);
INSERT INTO _indexed VALUES (0, 0, 0);

CREATE TRIGGER _search_pull_changed AFTER UPDATE OF title, body ON _pulls
WHEN (old.title IS NOT new.title OR old.body IS NOT new.body) AND old.id <= (SELECT pulls FROM _indexed) BEGIN
    INSERT INTO _search (_search, rowid, title, body) VALUES ('delete', old.id, old.title, old.body);
    INSERT INTO _search (rowid, title, body) VALUES (new.id, new.title, new.body);
END;

CREATE TRIGGER _search_pull_removed AFTER DELETE ON _pulls WHEN old.id <= (SELECT pulls FROM _indexed) BEGIN
    INSERT INTO _search (_search, rowid, title, body) VALUES ('delete', old.id, old.title, old.body);
    UPDATE _indexed SET pulls = min(pulls, coalesce((SELECT max(id) FROM _pulls), 0));
END;

CREATE TRIGGER _search_item_changed AFTER UPDATE OF kind, body ON _items
WHEN (old.kind <> new.kind OR old.body IS NOT new.body) AND old.id <= (SELECT items FROM _indexed) BEGIN
    INSERT INTO _search (_search, rowid, body) SELECT 'delete', (1 << 40) + old.id, old.body
    WHERE old.kind IN ('commented', 'reviewed', 'review_comment', 'committed', 'commit_commented') AND old.body <> '';
    INSERT INTO _search (rowid, body) SELECT (1 << 40) + new.id, new.body
    WHERE new.kind IN ('commented', 'reviewed', 'review_comment', 'committed', 'commit_commented') AND new.body <> '';
END;

CREATE TRIGGER _search_item_removed AFTER DELETE ON _items WHEN old.id <= (SELECT items FROM _indexed) BEGIN
    INSERT INTO _search (_search, rowid, body) SELECT 'delete', (1 << 40) + old.id, old.body
    WHERE old.kind IN ('commented', 'reviewed', 'review_comment', 'committed', 'commit_commented') AND old.body <> '';
    UPDATE _indexed SET items = min(items, coalesce((SELECT max(id) FROM _items), 0));
END;

CREATE TRIGGER _search_revision_removed AFTER DELETE ON _revisions WHEN old.id <= (SELECT revisions FROM _indexed) BEGIN
    INSERT INTO _search (_search, rowid, title, body) VALUES ('delete', (1 << 41) + old.id, iif(old.title_only, old.subject, NULL), old.body);
    UPDATE _indexed SET revisions = min(revisions, coalesce((SELECT max(id) FROM _revisions), 0));
END;
