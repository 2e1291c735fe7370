CREATE VIEW prs AS
SELECT repo, number, title, body, state, draft, author, author_id, author_type,
       created_at, updated_at, closed_at, merged_at, merged_by, merge_sha,
       base_ref, base_sha, head_repo, head_ref, head_sha, milestone,
       additions, deletions, changed_files,
       coalesce(iif(checks_head IS head_sha, checks_state, NULL), checks_by_runs) AS checks_state,
       'https://' || coalesce((SELECT value FROM _settings WHERE name = 'host'), 'github.com')
           || '/' || repo || '/pull/' || number AS url,
       EXISTS (SELECT 1 FROM _reverts
           WHERE reverted_repo = p.repo AND reverted_number = p.number AND standing) AS reverted,
       strftime('%Y-%m-%dT%H:%M:%SZ', gone_ms / 1000, 'unixepoch') AS gone_at,
       github_id, merged_by_id, merged_by_type, detail, landed_at, landed_sha, landed_how, landed_by, author_is_bot,
       (SELECT released_in FROM _shipped WHERE repo = p.repo AND number = p.number) AS released_in,
       (SELECT released_at FROM _shipped WHERE repo = p.repo AND number = p.number) AS released_at,
       (former_author ->> 'login') COLLATE NOCASE AS former_author, author_kind, landed_verdict
FROM _pulls AS p;

CREATE VIEW pr_labels AS
SELECT repo, number, label FROM _labels;

CREATE VIEW pr_files AS
SELECT repo, number, path, additions, deletions FROM _files;

CREATE VIEW pr_assignees AS
SELECT repo, number, json_extract(a.value, '$.login') COLLATE NOCASE AS assignee,
       json_extract(a.value, '$.id') AS assignee_id, json_extract(a.value, '$.type') AS assignee_type
FROM _pulls, json_each(assignees) AS a;

CREATE VIEW pr_review_requests AS
SELECT repo, number, nullif(json_extract(r.value, '$.login'), '') COLLATE NOCASE AS reviewer,
       json_extract(r.value, '$.id') AS reviewer_id, json_extract(r.value, '$.type') AS reviewer_type
FROM _pulls, json_each(reviewers) AS r;

CREATE VIEW reactions AS
SELECT repo, number, 'pull_request' AS kind, github_id, r.key AS reaction, r.value AS count
FROM _pulls, json_each(reactions) AS r
UNION ALL
SELECT repo, number, kind, github_id, r.key, r.value
FROM _items, json_each(reactions) AS r
WHERE reactions IS NOT NULL AND gone_ms IS NULL;
