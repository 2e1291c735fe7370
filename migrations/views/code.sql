CREATE VIEW patches AS
SELECT repo, number, path, hunks AS patch, sha, status, old_path, omitted FROM _patches;

CREATE VIEW branch_commits AS
SELECT repo, number, branch, sha,
       (SELECT author_name FROM _commits WHERE repo = b.repo AND sha = b.sha) AS author_name,
       (SELECT committed_at FROM _commits WHERE repo = b.repo AND sha = b.sha) AS committed_at,
       (SELECT message FROM _commits WHERE repo = b.repo AND sha = b.sha) AS message,
       strftime('%Y-%m-%dT%H:%M:%SZ', gone_ms / 1000, 'unixepoch') AS gone_at,
       position AS seq,
       (SELECT released_in FROM _commits WHERE repo = b.repo AND sha = b.sha) AS released_in
FROM _branch_commits AS b;
