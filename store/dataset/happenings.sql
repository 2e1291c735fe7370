-- What a digest tells of. Repo, number, what and key name each thing for good.
SELECT repo, number, 'opened' AS what, '' AS key, created_at AS at, author AS actor, NULL AS detail FROM _pulls
UNION ALL
SELECT repo, number, 'landed', '', landed_at, landed_by, NULL FROM _pulls WHERE landed_how IS NOT NULL
UNION ALL
SELECT reverted_repo, reverted_number, 'reverted', '' || coalesce(number, sha, ''), occurred_at, NULL,
       iif(extent = 'part', 'in part ', '') || 'by ' || coalesce(iif(repo = reverted_repo, '', repo) || '#' || number, 'commit ' || substr(sha, 1, 7), 'a bot')
FROM _reverts WHERE landed AND (reverted_repo, reverted_number) IN (SELECT repo, number FROM _pulls)
UNION ALL
-- One pass in order of time counts the approvals that stand at each force-push, less those of the head that it brought.
-- The names are taken from the last 50 approvals, whose rows are in order of time.
SELECT repo, number, 'force_pushed', anchor, at, actor, (
    SELECT coalesce('approved by ' || group_concat(DISTINCT coalesce(approver, 'ghost')) || iif(count(*) < s.standing, ' and others', ''), 'approved earlier')
    FROM _approvals AS a
    WHERE a.rowid BETWEEN s.latest - 49 AND s.latest AND +a.repo = s.repo AND +a.number = s.number
      AND a.occurred_at <= s.at AND coalesce(withdrawn_at, '9999') >= s.at AND a.sha IS NOT s.sha)
FROM (
    SELECT *, sum(step) OVER of_pull - sum(step) OVER of_head AS standing, max(approval) OVER of_pull AS latest
    FROM (
        WITH pushed AS MATERIALIZED (SELECT DISTINCT repo, number FROM _pulls CROSS JOIN _approvals USING (repo, number) WHERE force_pushes)
        SELECT repo, number, sha, occurred_at AS at, 1 AS step, a.rowid AS approval, NULL AS anchor, NULL AS actor
        FROM pushed CROSS JOIN _approvals AS a USING (repo, number) WHERE occurred_at IS NOT NULL
        UNION ALL
        SELECT repo, number, sha, max(withdrawn_at, occurred_at), -1, NULL, NULL, NULL
        FROM pushed CROSS JOIN _approvals USING (repo, number) WHERE occurred_at IS NOT NULL AND withdrawn_at IS NOT NULL
        UNION ALL
        SELECT repo, number, subject, occurred_at, 0, NULL, anchor, actor
        FROM pushed CROSS JOIN _items USING (repo, number) WHERE kind = 'head_ref_force_pushed' AND occurred_at IS NOT NULL)
    WINDOW of_pull AS (PARTITION BY repo, number ORDER BY at, step DESC), of_head AS (PARTITION BY repo, number, sha ORDER BY at, step DESC)
) AS s
WHERE step = 0 AND standing > 0
UNION ALL
SELECT repo, number, 'edited', kind || coalesce(github_id, '') || coalesce(occurred_at, subject, ''), replaced_at, editor, substr(coalesce(body, subject), 1, 100)
FROM revisions AS r
WHERE NOT EXISTS (SELECT 1 FROM _bots WHERE repo = r.repo AND number = r.number AND login = r.editor)
UNION ALL
SELECT repo, number, 'deleted', anchor, strftime('%Y-%m-%dT%H:%M:%SZ', gone_ms / 1000, 'unixepoch'), actor, substr(body, 1, 100)
FROM _items WHERE gone_ms IS NOT NULL AND kind <> 'committed' AND body <> ''
UNION ALL
SELECT repo, number, 'deleted', '', strftime('%Y-%m-%dT%H:%M:%SZ', gone_ms / 1000, 'unixepoch'), author, 'the whole pull request'
FROM _pulls WHERE gone_ms IS NOT NULL
