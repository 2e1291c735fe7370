CREATE VIEW pushes AS
SELECT repo, number, branch, actor, occurred_at, how, before_sha, after_sha, github_id, actor_id, actor_type,
       nullif(fork, '') AS fork
FROM _pushes;

CREATE VIEW push_periods AS
SELECT repo, branch, nullif(fork, '') AS fork, from_at AS known_from, read_at AS known_to, lost_from, lost_to
FROM _activity;

-- A force-push to a branch is direct also if it ends on a commit that a pull request once brought.
CREATE VIEW direct_pushes AS
SELECT p.repo, p.branch, after_sha AS sha, occurred_at, actor, how, author_name, committed_at, message,
       strftime('%Y-%m-%dT%H:%M:%SZ', gone_ms / 1000, 'unixepoch') AS gone_at, position AS seq, released_in
FROM pushes AS p LEFT JOIN _commits AS c ON c.repo = p.repo AND c.sha = p.after_sha
LEFT JOIN _branch_commits AS b ON b.repo = p.repo AND b.branch = p.branch AND b.sha = p.after_sha
WHERE p.fork IS NULL AND how IN ('push', 'force_push') AND EXISTS (
    SELECT 1 FROM _activity WHERE repo = p.repo AND fork = '' AND branch = p.branch AND lands
      AND (p.number IS NULL OR is_default AND p.how = 'force_push'))
UNION ALL
SELECT b.repo, b.branch, b.sha, coalesce(p.occurred_at, committed_at), actor, how, author_name, committed_at, message,
       strftime('%Y-%m-%dT%H:%M:%SZ', gone_ms / 1000, 'unixepoch'), position, released_in
FROM _branch_commits AS b CROSS JOIN _commits AS c ON c.repo = b.repo AND c.sha = b.sha
LEFT JOIN _pushes AS p ON p.repo = b.repo AND p.fork = '' AND p.branch = b.branch AND (p.occurred_at, p.github_id) = (
    SELECT occurred_at, github_id
    FROM _branch_commits AS tip CROSS JOIN _pushes AS q ON q.after_sha = tip.sha
    WHERE tip.repo = b.repo AND tip.branch = b.branch AND tip.position BETWEEN b.position AND b.position + 100
      AND +q.repo = b.repo AND q.fork = '' AND q.branch = b.branch AND q.how = 'push' AND b.position > (
          SELECT position FROM _branch_commits WHERE repo = b.repo AND branch = b.branch AND sha = q.before_sha))
WHERE b.number IS NULL AND NOT EXISTS (
    SELECT 1 FROM _pushes
    WHERE after_sha = b.sha AND +repo = b.repo AND fork = '' AND branch = b.branch AND how IN ('push', 'force_push'));

CREATE VIEW branch_rules AS
SELECT repo, branch, source, name, required_approvals, required_checks, detail, started_at, ended_at,
       coalesce(ended_at, seen_at) AS until, dated, github_id
FROM _branch_rules;
