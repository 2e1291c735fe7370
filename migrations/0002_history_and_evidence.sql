-- Format 2 keeps enough about when each thing was seen that the order of imports does not matter.
-- It also keeps the evidence around a pull request: its checks, attachments, approvals and code.

-- field_times lists the fields that were last spoken of before their rank last saw the row, in the form of origin.
-- body_since_ms is when the body's wording was first seen. In both, NULL means that origin has the time.
ALTER TABLE _pulls ADD COLUMN field_times TEXT;
ALTER TABLE _pulls ADD COLUMN body_since_ms INTEGER;
ALTER TABLE _items ADD COLUMN field_times TEXT;
ALTER TABLE _items ADD COLUMN body_since_ms INTEGER;

-- A JSON list of the earlier reads that can prove a deletion. The column reads has each source's last one.
ALTER TABLE _pulls ADD COLUMN earlier_proofs TEXT;

-- The versions of each text that was seen in more than one, or by more than one rank.
CREATE TABLE _wordings (
    repo      TEXT NOT NULL COLLATE NOCASE,
    number    INTEGER NOT NULL,
    anchor    TEXT NOT NULL,
    field     INTEGER NOT NULL,
    rank      INTEGER NOT NULL,
    first_ms  INTEGER NOT NULL,
    last_ms   INTEGER NOT NULL,
    edited_at TEXT,
    text      TEXT NOT NULL
);
CREATE INDEX _wordings_of_pull ON _wordings (repo, number);

-- An observed revision follows from _wordings. The others are kept as they were given.
ALTER TABLE _revisions ADD COLUMN observed INTEGER NOT NULL DEFAULT 0;

-- The head that checks_state is about. The state outlasts GitHub's own record of it, but not a new head.
ALTER TABLE _pulls ADD COLUMN checks_head TEXT;
UPDATE _pulls SET checks_head = head_sha WHERE checks_state IS NOT NULL;

-- The head of which the last read said that it has no checks. Any other head is asked for its checks.
ALTER TABLE _pulls ADD COLUMN head_without_checks TEXT;
UPDATE _pulls SET head_without_checks = head_sha
WHERE checks_state IS NULL AND instr(reads, '"graphql"')
  AND NOT EXISTS (SELECT 1 FROM _pull_gaps AS g WHERE g.repo = _pulls.repo AND g.number = _pulls.number AND reason = 'forbidden');

CREATE TABLE _checks (
    repo         TEXT NOT NULL COLLATE NOCASE,
    number       INTEGER NOT NULL,
    sha          TEXT NOT NULL,
    kind         TEXT NOT NULL,
    github_id    INTEGER,
    name         TEXT NOT NULL,
    app          TEXT,
    workflow     TEXT,
    state        TEXT NOT NULL,
    started_at   TEXT,
    completed_at TEXT,
    replaced     BOOLEAN NOT NULL,
    url          TEXT
);
CREATE INDEX _checks_of_pull ON _checks (repo, number);

-- When the checks of each head were last read. See model.CheckRead.
CREATE TABLE _check_reads (
    repo     TEXT NOT NULL COLLATE NOCASE,
    number   INTEGER NOT NULL,
    sha      TEXT NOT NULL,
    read_ms  INTEGER NOT NULL,
    whole_ms INTEGER,
    basis    TEXT,
    digest   TEXT,
    refusal  TEXT,
    PRIMARY KEY (repo, number, sha)
) WITHOUT ROWID;

-- Derived: the uploads that each text names, whether or not they were ever fetched.
CREATE TABLE _attachments (
    repo      TEXT NOT NULL COLLATE NOCASE,
    number    INTEGER NOT NULL,
    anchor    TEXT NOT NULL,
    kind      TEXT NOT NULL,
    github_id INTEGER,
    address   TEXT NOT NULL, -- the same for every spelling of the URL
    url       TEXT NOT NULL
);
CREATE INDEX _attachments_of_pull ON _attachments (repo, number);
CREATE INDEX _attachments_by_address ON _attachments (address);

-- The uploads that a sync was asked to fetch. One without a sha256 is a gap.
CREATE TABLE _uploads (
    address      TEXT PRIMARY KEY,
    sha256       TEXT,
    content_type TEXT,
    size         INTEGER, -- for one that is too large, the least that it can be
    failure      TEXT,
    failures     INTEGER NOT NULL DEFAULT 0,
    retry_at     TEXT
) WITHOUT ROWID;
CREATE INDEX _uploads_by_content ON _uploads (sha256);

CREATE TABLE _contents (
    sha256  TEXT NOT NULL PRIMARY KEY,
    content BLOB NOT NULL
);

-- Derived, as are the next three tables. See package approval.
CREATE TABLE _approvals (
    repo          TEXT NOT NULL COLLATE NOCASE,
    number        INTEGER NOT NULL,
    approver      TEXT COLLATE NOCASE,
    approver_id   INTEGER,
    approver_type TEXT,
    how           TEXT NOT NULL,
    sha           TEXT,
    occurred_at   TEXT,
    withdrawn_at  TEXT,
    association   TEXT,
    trusted       BOOLEAN NOT NULL,
    anchor        TEXT NOT NULL,
    github_id     INTEGER,
    bearing       TEXT
);
CREATE INDEX _approvals_of_pull ON _approvals (repo, number);

CREATE TABLE _turns (
    repo   TEXT NOT NULL COLLATE NOCASE,
    number INTEGER NOT NULL,
    who    TEXT COLLATE NOCASE,
    reason TEXT NOT NULL,
    since  TEXT
);
CREATE INDEX _turns_of_pull ON _turns (repo, number);

CREATE TABLE _bots (
    repo   TEXT NOT NULL COLLATE NOCASE,
    number INTEGER NOT NULL,
    login  TEXT NOT NULL COLLATE NOCASE,
    PRIMARY KEY (repo, number, login)
) WITHOUT ROWID;

CREATE TABLE _owners (
    repo   TEXT NOT NULL COLLATE NOCASE,
    number INTEGER NOT NULL,
    owner  TEXT NOT NULL,
    PRIMARY KEY (repo, number, owner)
) WITHOUT ROWID;

-- From the rules, which are in _settings.
CREATE TABLE _teams (
    team   TEXT NOT NULL,
    member TEXT NOT NULL COLLATE NOCASE,
    PRIMARY KEY (member, team)
) WITHOUT ROWID;

-- Whoever has landed something in a repository is an insider there.
ALTER TABLE _pulls ADD COLUMN landed_by TEXT COLLATE NOCASE;
CREATE INDEX _landers ON _pulls (landed_by, repo) WHERE landed_by IS NOT NULL;

-- These two find when a wording was replaced.
DROP INDEX _revisions_of_pull;
CREATE INDEX _revisions_of_pull ON _revisions (repo, number, anchor, occurred_at);
CREATE INDEX _edited ON _items (repo, number, anchor) WHERE edited_at IS NOT NULL;

-- The run that first showed each thing that a digest tells of. It is 0 for what was there before format 2.
CREATE TABLE _first_seen (
    repo   TEXT NOT NULL COLLATE NOCASE,
    number INTEGER NOT NULL,
    what   TEXT NOT NULL,
    key    TEXT NOT NULL,
    run    INTEGER NOT NULL,
    PRIMARY KEY (repo, number, what, key)
) WITHOUT ROWID;

-- What git has shown of each pull request. See model.HeadCode, Patch and Interdiff. A row with a failure is a gap.
CREATE TABLE _heads (
    repo     TEXT NOT NULL COLLATE NOCASE,
    number   INTEGER NOT NULL,
    sha      TEXT NOT NULL,
    base     TEXT,
    failure  TEXT,
    tried_at TEXT NOT NULL,
    print    TEXT,
    PRIMARY KEY (repo, number)
);

CREATE TABLE _patches (
    repo     TEXT NOT NULL COLLATE NOCASE,
    number   INTEGER NOT NULL,
    sha      TEXT NOT NULL,
    path     TEXT NOT NULL,
    old_path TEXT,
    status   TEXT NOT NULL,
    omitted  TEXT,
    hunks    TEXT
);
CREATE INDEX _patches_of_pull ON _patches (repo, number);

CREATE TABLE _comparisons (
    repo           TEXT NOT NULL COLLATE NOCASE,
    number         INTEGER NOT NULL,
    before_sha     TEXT NOT NULL,
    after_sha      TEXT NOT NULL,
    change         TEXT,
    same           BOOLEAN NOT NULL,
    before_made_at TEXT,
    failure        TEXT,
    tried_at       TEXT NOT NULL,
    diff           TEXT,
    UNIQUE (repo, number, before_sha, after_sha)
);

-- What git has shown of the branches.
CREATE TABLE _branches (
    repo       TEXT NOT NULL COLLATE NOCASE,
    branch     TEXT NOT NULL,
    is_default BOOLEAN NOT NULL,
    tip        TEXT NOT NULL,
    read_ms    INTEGER NOT NULL,
    PRIMARY KEY (repo, branch)
) WITHOUT ROWID;

-- Another branch leaves out the history that it shares with the default one.
CREATE TABLE _branch_commits (
    repo     TEXT NOT NULL COLLATE NOCASE,
    branch   TEXT NOT NULL,
    sha      TEXT NOT NULL,
    position INTEGER NOT NULL,
    gone_ms  INTEGER,
    number   INTEGER, -- derived
    PRIMARY KEY (repo, branch, sha)
) WITHOUT ROWID;
CREATE INDEX _branch_commits_of_pull ON _branch_commits (repo, number, position, gone_ms);

CREATE TABLE _commits (
    repo         TEXT NOT NULL COLLATE NOCASE,
    sha          TEXT NOT NULL,
    merged       TEXT,
    via          TEXT NOT NULL,
    author_name  TEXT,
    committed_at TEXT NOT NULL,
    released_in  TEXT,
    released_at  TEXT,
    message      TEXT,
    print        TEXT,
    UNIQUE (repo, sha)
);
CREATE INDEX _commits_by_via ON _commits (repo, via);

-- These three are derived from the branches: landings that only they show, releases, and changes that undo others.
CREATE TABLE _found (
    repo   TEXT NOT NULL COLLATE NOCASE,
    number INTEGER NOT NULL,
    how    TEXT NOT NULL,
    at     TEXT NOT NULL,
    sha    TEXT NOT NULL,
    PRIMARY KEY (repo, number)
) WITHOUT ROWID;

-- For the web pages: links to commits, and the list of all repositories.
CREATE INDEX _items_by_hash ON _items (subject) WHERE kind IN ('committed', 'merged');
CREATE INDEX _pulls_by_age ON _pulls (created_at, number);

CREATE TABLE _shipped (
    repo        TEXT NOT NULL COLLATE NOCASE,
    number      INTEGER NOT NULL,
    released_in TEXT NOT NULL,
    released_at TEXT NOT NULL,
    PRIMARY KEY (repo, number)
) WITHOUT ROWID;

CREATE TABLE _undos (
    repo      TEXT NOT NULL COLLATE NOCASE,
    number    INTEGER,
    sha       TEXT NOT NULL,
    at        TEXT NOT NULL,
    of_number INTEGER,
    of_sha    TEXT NOT NULL,
    only      BOOLEAN NOT NULL
);

ALTER TABLE _reverts ADD COLUMN extent TEXT;

INSERT INTO _settings VALUES ('pseudonym key', hex(randomblob(32)));

-- Copilot is one account, whichever API named it.
CREATE TEMP TABLE copilot AS SELECT 'copilot-pull-request-reviewer[bot]' AS login UNION SELECT 'copilot-swe-agent[bot]';
UPDATE _pulls SET author = 'Copilot' WHERE author IN temp.copilot;
UPDATE _pulls SET merged_by = 'Copilot' WHERE merged_by IN temp.copilot;
UPDATE _pulls SET
    assignees = replace(replace(assignees, '"copilot-pull-request-reviewer[bot]"', '"Copilot"'), '"copilot-swe-agent[bot]"', '"Copilot"'),
    reviewers = replace(replace(reviewers, '"copilot-pull-request-reviewer[bot]"', '"Copilot"'), '"copilot-swe-agent[bot]"', '"Copilot"')
WHERE instr(assignees, '"copilot-') OR instr(reviewers, '"copilot-');
UPDATE _items SET actor = 'Copilot' WHERE actor IN temp.copilot;
UPDATE _items SET committer = 'Copilot' WHERE committer IN temp.copilot;
UPDATE _items SET subject = 'Copilot'
WHERE subject IN temp.copilot AND kind IN ('assigned', 'unassigned', 'review_requested', 'review_request_removed');
UPDATE _revisions SET editor = 'Copilot' WHERE editor IN temp.copilot;
UPDATE _tombstones SET account = 'Copilot' WHERE account IN temp.copilot;
DROP TABLE temp.copilot;

UPDATE _settings SET name = 'indexes outdated' WHERE name = 'unsettled';

-- The views that prarchive has made, with the SHA-256 of their SQL. Any other view is the user's own.
-- The rows below are the views of format 1.
CREATE TABLE _views (
    name   TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    PRIMARY KEY (name)
) WITHOUT ROWID;
INSERT INTO _views VALUES
    ('commits', '1d92ff20189418d121899b869528caa5663d15efe237e89c07909b87341de6c7'),
    ('force_pushes', '3ededce2790998c1ad33828b98b86b5610ea72bae456e69b900afb6f2547f85f'),
    ('gaps', 'f43a92403e2215a0261a9f73452ae5434d1475edb7e045a9e93ca2fdb0efe8a6'),
    ('label_changes', 'f1c078d0f71494c22928fb7db077be23d797762fc665636e9c084be6f7be3c64'),
    ('label_spans', '20310c4b682fabc52f5890f669a7d76df97c98f44682f71f48579da5c7672cbf'),
    ('merges', 'e14f4777db509298318da4c9b89efac0710f7662137285a03a5b666a8f2bd4cf'),
    ('milestone_changes', '5d54d0d2d92a8b2d04df7160e18aa3e0816685a66f6cca6e39454d9e8026a93a'),
    ('milestone_spans', '361fcc4504c7f6075158234369e4c54249a502710c04f6edc59287e39c8f4cc1'),
    ('pr_assignees', '92b4bae1a581eb9ec165296bc8f77fc83b779a748d0b4c9f280c1aeae6c51a53'),
    ('pr_closing_issues', 'd8a29456fdf2e4aeb92ec0f4584f742ca8e6aa40f6ad15351233f4d185b08b49'),
    ('pr_files', '921e28d7a170793988f1f817775cf792eb002655a19327cca36760d041ff88a5'),
    ('pr_labels', '014cb2632d69ba27527598e39eceed7becc69bb8c75220740bd04900a010d509'),
    ('pr_metrics', '50071e0a821545163067f9d5b9ccbde2fc684a313003f9a16d58ed8ac0141753'),
    ('pr_review_requests', '088f71fe7f512d5aaacb72350b0becba6ab33fb816c097e1b88d1d165915d66c'),
    ('prs', '412dcbab4e867689891e1d7fc568fdc19b2fe1d3cd57dcce5cba794d84028277'),
    ('reactions', '671c4d537c6d74dc70c5d5a07f5864748d0100ec5495ae7b1b7da1bd1c9b803d'),
    ('repos', 'be0cd35e0f3f30496afd9814c50b8c2465469daa5e74b2a77eb832e5641b1361'),
    ('reverts', 'bfc64720a47a3d8f4fe59ff602eeb0f8b21ac2c0c710ffbdec88b4549085515c'),
    ('review_comments', 'a4610b46809cb10cfbef62c387763e12289d10e0bca9dc67a3096f1bb2c7fbc7'),
    ('review_waits', '568e82a805b52439c6cccee4075af0871c35b8e70dab5a1ea7a887e46843572a'),
    ('reviews', '5f38bdc80700bb03d5b54fb1e2509b093099f9bdb43e1f85841c48e26575119b'),
    ('revisions', 'a09b3e1a9c1ca60807decb70ea814fedf99ea4786e15ac758d3a3e98459082c3'),
    ('state_spans', '858125232dc4bf1a3853370dbbbe7b6fc6460a085ddf603de505bc031a7f12d0'),
    ('syncs', '4bef65e1043c3757b57ca360ffe028b03428638843f300d0d7fb9dad0e54a87e'),
    ('timeline', 'b3f2df1189ebad2d9371317b9f5200dfdfe2192fa009d4081bf2ce62607620ea'),
    ('vanished', '3910511b6d420f34822344524a23e8622e7507a87d3246b8b56b313eab789ddb');
