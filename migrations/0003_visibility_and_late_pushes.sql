-- Format 3 knows who can read each repository, who pushed what, which rules stood, and what each verdict rests on.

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

-- What a verdict rests on. See model.Standing, model.SeenHead and model.Silenced.
ALTER TABLE _items ADD COLUMN standing TEXT;
ALTER TABLE _approvals ADD COLUMN why TEXT;
ALTER TABLE _approvals ADD COLUMN part TEXT;
ALTER TABLE _approvals ADD COLUMN judged_at TEXT;
DROP INDEX _landers;

-- Derived from a pull request and the landings of its approvers. See rows/verdicts.go.
ALTER TABLE _approvals ADD COLUMN insider BOOLEAN;
ALTER TABLE _pulls ADD COLUMN landed_verdict TEXT;
CREATE INDEX _pulls_by_verdict ON _pulls (repo, landed_verdict, number) WHERE landed_verdict IS NOT NULL;

CREATE TABLE _seen_heads (
    repo     TEXT NOT NULL COLLATE NOCASE,
    number   INTEGER NOT NULL,
    sha      TEXT NOT NULL,
    first_ms INTEGER NOT NULL,
    last_ms  INTEGER NOT NULL,
    showed   TEXT NOT NULL,
    PRIMARY KEY (repo, number, sha)
) WITHOUT ROWID;

CREATE TABLE _silenced (
    repo        TEXT NOT NULL COLLATE NOCASE,
    number      INTEGER NOT NULL,
    anchor      TEXT NOT NULL,
    occurred_at TEXT,
    PRIMARY KEY (repo, number, anchor)
) WITHOUT ROWID;

-- Earlier formats did not note what a forgotten text said, so any of them may have given or withdrawn an approval.
INSERT OR IGNORE INTO _silenced
SELECT p.repo, p.number, t.anchor, NULL
FROM _tombstones AS t JOIN _repos AS r ON r.id = t.repo_id JOIN _pulls AS p ON p.repo = r.repo AND p.number = t.number
WHERE t.anchor LIKE 'issuecomment-%' OR t.anchor LIKE 'pullrequestreview-%';
INSERT OR IGNORE INTO _silenced
SELECT repo, number, anchor, occurred_at FROM _items
WHERE kind IN ('commented', 'reviewed') AND body = '' AND detail IS NULL
  AND coalesce(actor, former_actor ->> 'login') COLLATE NOCASE IN (SELECT account FROM _tombstones);

ALTER TABLE _checks ADD COLUMN event TEXT;
ALTER TABLE _checks ADD COLUMN suite_id INTEGER;

-- Who pushed what. fork is '' for the repository's own branches. See model.Push and model.Activity.
CREATE TABLE _pushes (
    repo        TEXT NOT NULL COLLATE NOCASE,
    fork        TEXT NOT NULL,
    branch      TEXT NOT NULL,
    occurred_at TEXT NOT NULL,
    github_id   INTEGER NOT NULL,
    how         TEXT NOT NULL,
    actor       TEXT COLLATE NOCASE,
    actor_id    INTEGER,
    actor_type  TEXT,
    before_sha  TEXT,
    after_sha   TEXT,
    number      INTEGER, -- derived
    PRIMARY KEY (repo, fork, branch, occurred_at, github_id)
);
CREATE INDEX _pushes_of_pull ON _pushes (repo, number);
CREATE INDEX _pushes_by_hash ON _pushes (after_sha);
CREATE INDEX _branch_commits_in_order ON _branch_commits (repo, branch, position);
CREATE INDEX _pulls_by_branch ON _pulls (repo, head_ref);

CREATE TABLE _activity (
    repo       TEXT NOT NULL COLLATE NOCASE,
    fork       TEXT NOT NULL,
    branch     TEXT NOT NULL,
    lands      BOOLEAN NOT NULL,
    is_default BOOLEAN NOT NULL,
    from_at    TEXT,
    read_at    TEXT,
    lost_from  TEXT,
    lost_to    TEXT,
    pushed_at  TEXT,
    etag       TEXT,
    refusal    TEXT,
    PRIMARY KEY (repo, fork, branch)
) WITHOUT ROWID;

-- The rules of each branch, and when they were read. See model.BranchRule.
CREATE TABLE _branch_rules (
    repo               TEXT NOT NULL COLLATE NOCASE,
    branch             TEXT NOT NULL,
    source             TEXT NOT NULL,
    github_id          INTEGER,
    name               TEXT,
    required_approvals INTEGER NOT NULL,
    required_checks    TEXT NOT NULL,
    started_at         TEXT NOT NULL,
    dated              BOOLEAN NOT NULL,
    changed            BOOLEAN NOT NULL,
    not_before         TEXT,
    seen_at            TEXT NOT NULL,
    ended_at           TEXT,
    detail             TEXT
);
CREATE INDEX _rules_of_branch ON _branch_rules (repo, branch);

CREATE TABLE _rule_reads (
    repo    TEXT NOT NULL COLLATE NOCASE,
    branch  TEXT NOT NULL,
    read_at TEXT NOT NULL,
    gone    BOOLEAN NOT NULL,
    PRIMARY KEY (repo, branch)
) WITHOUT ROWID;

-- What git has shown about a commit that claims a landing, or about a change of base. See model.Finding.
CREATE TABLE _findings (
    repo   TEXT NOT NULL COLLATE NOCASE,
    number INTEGER NOT NULL,
    about  TEXT NOT NULL,
    result TEXT NOT NULL,
    PRIMARY KEY (repo, number, about)
) WITHOUT ROWID;

-- Where each tag was last seen, so that one which moves is noticed.
CREATE TABLE _tags (
    repo  TEXT NOT NULL COLLATE NOCASE,
    tag   TEXT NOT NULL,
    sha   TEXT NOT NULL,
    moves BOOLEAN NOT NULL,
    PRIMARY KEY (repo, tag)
) WITHOUT ROWID;

-- The ledger. See package ledger, and docs/seal.py for the form of its hashes.
ALTER TABLE _runs ADD COLUMN state BLOB;
ALTER TABLE _runs ADD COLUMN seal TEXT;
UPDATE _runs SET outcome = 'killed' WHERE outcome = 'running';

-- The run that fetched an upload. For those of earlier formats it is the upgrade.
ALTER TABLE _uploads ADD COLUMN run INTEGER;
UPDATE _uploads SET run = (SELECT coalesce(max(id), 0) + 1 FROM _runs);

CREATE TABLE _ledger (
    id        INTEGER PRIMARY KEY,
    run       INTEGER NOT NULL,
    repo      TEXT NOT NULL COLLATE NOCASE,
    sealed_as TEXT, -- the name that the repository had in that run, if it has another now
    number    INTEGER NOT NULL,
    action    TEXT NOT NULL,
    digest    BLOB,
    landed_at TEXT,
    verdict   TEXT
);
CREATE INDEX _ledger_of_pull ON _ledger (repo, number, run);
CREATE INDEX _ledger_of_run ON _ledger (run);

-- The salt of each pull request's last digest, and a short checksum of each of its rows.
CREATE TABLE _sealed (
    repo      TEXT NOT NULL COLLATE NOCASE,
    number    INTEGER NOT NULL,
    salt      BLOB NOT NULL,
    checksums BLOB NOT NULL,
    PRIMARY KEY (repo, number)
);

-- The digest of each table, or each repository's share of one, that belongs to no pull request.
CREATE TABLE _parts (
    name   TEXT NOT NULL,
    repo   TEXT NOT NULL COLLATE NOCASE,
    digest BLOB,
    open   BOOLEAN NOT NULL, -- the run that is not sealed yet has changed it
    PRIMARY KEY (name, repo)
) WITHOUT ROWID;

-- The pull requests that the run which is not sealed yet may have changed, with a hash of what the views showed before.
CREATE TABLE _touched (
    repo   TEXT NOT NULL COLLATE NOCASE,
    number INTEGER NOT NULL,
    shown  BLOB,
    broken BOOLEAN NOT NULL,
    PRIMARY KEY (repo, number)
) WITHOUT ROWID;

-- The columns that the digests cover, for other programs that check a seal.
CREATE TABLE _form (
    name    TEXT PRIMARY KEY,
    per     TEXT NOT NULL,
    columns TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX _approvals_of_strangers ON _approvals (repo, approver, judged_at) WHERE NOT trusted;
CREATE INDEX _branch_commits_by_hash ON _branch_commits (repo, sha);
CREATE INDEX _items_that_quote ON _items (lower(substr(subject, -8)))
    WHERE kind IN ('cross_referenced', 'referenced', 'merged', 'closed') AND subject IS NOT NULL;

-- Derived: the issues that each pull request closes.
CREATE TABLE _closes (
    repo         TEXT NOT NULL COLLATE NOCASE,
    number       INTEGER NOT NULL,
    issue_repo   TEXT NOT NULL COLLATE NOCASE,
    issue_number INTEGER NOT NULL,
    how          TEXT NOT NULL
);
CREATE INDEX _closes_of_pull ON _closes (repo, number);
CREATE INDEX _closes_of_issue ON _closes (issue_number, issue_repo);

-- Each pull request has its own copy of those issues, so that they go wherever it goes. See package issue.
CREATE TABLE _issues (
    id           INTEGER PRIMARY KEY,
    repo         TEXT NOT NULL COLLATE NOCASE,
    number       INTEGER NOT NULL,
    issue_repo   TEXT NOT NULL COLLATE NOCASE,
    issue_number INTEGER NOT NULL,
    earlier      BOOLEAN NOT NULL, -- its text has been edited away
    visibility   TEXT,
    author       TEXT COLLATE NOCASE,
    author_id    INTEGER,
    author_type  TEXT,
    author_gone  BOOLEAN NOT NULL,
    state        TEXT,
    created_at   TEXT,
    updated_at   TEXT,
    closed_at    TEXT,
    gone_at      TEXT,
    labels       TEXT,
    title        TEXT,
    body         TEXT
);
CREATE INDEX _issues_of_pull ON _issues (repo, number);
CREATE INDEX _issues_by_number ON _issues (issue_number, issue_repo);

-- What each pull request was like when its issues were last asked for.
CREATE TABLE _issue_reads (
    repo   TEXT NOT NULL COLLATE NOCASE,
    number INTEGER NOT NULL,
    basis  TEXT NOT NULL,
    PRIMARY KEY (repo, number)
) WITHOUT ROWID;

-- Derived from all of _pulls and the branches at once. See package backport.
CREATE TABLE _backports (
    repo            TEXT NOT NULL COLLATE NOCASE,
    number          INTEGER,
    original_repo   TEXT NOT NULL COLLATE NOCASE,
    original_number INTEGER NOT NULL,
    branch          TEXT,
    landed          BOOLEAN NOT NULL,
    evidence        TEXT NOT NULL,
    sha             TEXT,
    occurred_at     TEXT
);
CREATE INDEX _backports_by ON _backports (repo, number);
CREATE INDEX _backports_of ON _backports (original_repo, original_number);

-- These find what was said and tried about a file.
CREATE INDEX _threads_by_path ON _items (path) WHERE kind = 'review_comment';
CREATE INDEX _patches_by_path ON _patches (path);
CREATE INDEX _renames ON _patches (repo, path) WHERE old_path IS NOT NULL;

-- The search index also has issues, under 3 * 2^40 plus their id, and the reasons for dismissals.
CREATE TRIGGER _search_issue_added AFTER INSERT ON _issues BEGIN
    INSERT INTO _search (rowid, title, body) VALUES ((3 << 40) + new.id, new.title, new.body);
END;

CREATE TRIGGER _search_issue_removed AFTER DELETE ON _issues BEGIN
    INSERT INTO _search (_search, rowid, title, body) VALUES ('delete', (3 << 40) + old.id, old.title, old.body);
END;

DROP TRIGGER _search_item_changed;
CREATE TRIGGER _search_item_changed AFTER UPDATE OF kind, body ON _items
WHEN (old.kind <> new.kind OR old.body IS NOT new.body) AND old.id <= (SELECT items FROM _indexed) BEGIN
    INSERT INTO _search (_search, rowid, body) SELECT 'delete', (1 << 40) + old.id, old.body
    WHERE old.kind IN ('commented', 'reviewed', 'review_comment', 'committed', 'commit_commented', 'review_dismissed')
      AND old.body <> '';
    INSERT INTO _search (rowid, body) SELECT (1 << 40) + new.id, new.body
    WHERE new.kind IN ('commented', 'reviewed', 'review_comment', 'committed', 'commit_commented', 'review_dismissed')
      AND new.body <> '';
END;

DROP TRIGGER _search_item_removed;
CREATE TRIGGER _search_item_removed AFTER DELETE ON _items WHEN old.id <= (SELECT items FROM _indexed) BEGIN
    INSERT INTO _search (_search, rowid, body) SELECT 'delete', (1 << 40) + old.id, old.body
    WHERE old.kind IN ('commented', 'reviewed', 'review_comment', 'committed', 'commit_commented', 'review_dismissed')
      AND old.body <> '';
    UPDATE _indexed SET items = min(items, coalesce((SELECT max(id) FROM _items), 0));
END;

INSERT INTO _search (rowid, body) SELECT (1 << 40) + id, body FROM _items
WHERE kind = 'review_dismissed' AND body <> '' AND id <= (SELECT items FROM _indexed);

CREATE INDEX _reverts_of_commit ON _reverts (reverted_sha);

-- See derive.Turn.
ALTER TABLE _turns ADD COLUMN approver TEXT COLLATE NOCASE;
ALTER TABLE _turns ADD COLUMN otherwise BOOLEAN NOT NULL DEFAULT false;
