CREATE VIEW timeline AS
SELECT repo, number, seq, repo_id || '/' || number || '/' || anchor AS key, kind, github_id, occurred_at,
       actor, actor_id, actor_type, subject, body, coalesce(detail, '{}') AS detail, sources,
       EXISTS (SELECT 1 FROM _bots WHERE repo = i.repo AND number = i.number
               AND login = coalesce(i.actor, i.former_actor ->> 'login')) AS actor_is_bot
FROM _items AS i
WHERE gone_ms IS NULL AND kind <> 'review_comment';

CREATE VIEW reviews AS
SELECT repo, number, github_id, actor AS author, actor_id AS author_id, actor_type AS author_type, occurred_at,
       subject AS state,
       CASE WHEN subject = 'dismissed' THEN coalesce((
           SELECT d.prior FROM _items AS d
           WHERE d.repo = i.repo AND d.number = i.number AND d.kind = 'review_dismissed' AND d.target_id = i.github_id
       ), prior) ELSE subject END AS submitted_state,
       CASE WHEN subject = 'dismissed' THEN (
           SELECT d.occurred_at FROM _items AS d
           WHERE d.repo = i.repo AND d.number = i.number AND d.kind = 'review_dismissed' AND d.target_id = i.github_id
       ) END AS dismissed_at,
       sha, body,
       EXISTS (SELECT 1 FROM _bots WHERE repo = i.repo AND number = i.number
               AND login = coalesce(i.actor, i.former_actor ->> 'login')) AS author_is_bot
FROM _items AS i
WHERE kind = 'reviewed' AND gone_ms IS NULL;

CREATE VIEW review_comments AS
SELECT repo, number, github_id, review_id, thread_id, actor AS author, actor_id AS author_id, actor_type AS author_type,
       occurred_at, path, line,
       (SELECT coalesce(CAST(substr(CAST(hunk AS BLOB), 1, hunk_length) AS TEXT), hunk) FROM _hunks
           WHERE id = i.hunk_id) AS diff_hunk,
       body, resolved, sha,
       EXISTS (SELECT 1 FROM _bots WHERE repo = i.repo AND number = i.number
               AND login = coalesce(i.actor, i.former_actor ->> 'login')) AS author_is_bot
FROM _items AS i
WHERE kind = 'review_comment' AND gone_ms IS NULL;

CREATE VIEW commits AS
SELECT repo, number, subject AS sha, actor AS author, actor_id AS author_id, actor_type AS author_type, committer,
       json_extract(detail, '$.author.date') AS authored_at, occurred_at AS committed_at, body AS message,
       strftime('%Y-%m-%dT%H:%M:%SZ', gone_ms / 1000, 'unixepoch') AS gone_at,
       committer_id, committer_type,
       json_extract(detail, '$.author.name') AS author_name, json_extract(detail, '$.author.email') AS author_email,
       json_extract(detail, '$.committer.name') AS committer_name,
       json_extract(detail, '$.committer.email') AS committer_email
FROM _items
WHERE kind = 'committed';

CREATE VIEW force_pushes AS
SELECT repo, number, github_id, actor, actor_id, actor_type, occurred_at, prior AS before_sha, subject AS after_sha,
       (SELECT change FROM _comparisons
           WHERE repo = i.repo AND number = i.number AND before_sha = i.prior AND after_sha = i.subject) AS change,
       (SELECT diff FROM _comparisons
           WHERE repo = i.repo AND number = i.number AND before_sha = i.prior AND after_sha = i.subject) AS interdiff
FROM _items AS i
WHERE kind = 'head_ref_force_pushed' AND gone_ms IS NULL;

CREATE VIEW label_changes AS
SELECT repo, number, github_id, actor, actor_id, actor_type, occurred_at,
       CASE kind WHEN 'labeled' THEN 'added' ELSE 'removed' END AS action, subject AS label
FROM _items
WHERE kind IN ('labeled', 'unlabeled') AND gone_ms IS NULL;

CREATE VIEW milestone_changes AS
SELECT repo, number, github_id, actor, actor_id, actor_type, occurred_at,
       CASE kind WHEN 'milestoned' THEN 'added' ELSE 'removed' END AS action, subject AS milestone
FROM _items
WHERE kind IN ('milestoned', 'demilestoned') AND gone_ms IS NULL;
