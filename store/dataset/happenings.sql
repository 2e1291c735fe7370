-- What a digest tells of. Repo, number, what and key name each thing for good.
SELECT repo, number, 'opened' AS what, '' AS key, created_at AS at, author AS actor, NULL AS detail,
       NULL AS anchor
FROM _pulls
UNION ALL
SELECT repo, number, 'landed', '', landed_at, landed_by, NULL, NULL FROM _pulls WHERE landed_how IS NOT NULL
UNION ALL
SELECT reverted_repo, reverted_number, 'reverted', '' || coalesce(number, sha, ''), occurred_at, NULL,
       iif(extent = 'part', 'in part ', '') || 'by '
           || coalesce(iif(repo = reverted_repo, '', repo) || '#' || number, 'commit ' || substr(sha, 1, 7), 'a bot'),
       NULL
FROM _reverts WHERE landed AND (reverted_repo, reverted_number) IN (SELECT repo, number FROM _pulls)
UNION ALL
SELECT repo, number, 'force_pushed', anchor, occurred_at, actor,
       coalesce('approved by ' || approvers || iif(more, ' and others', ''), 'approved earlier'), anchor
FROM _late_pushes
UNION ALL
SELECT repo, number, 'edited', kind || coalesce(github_id, '') || coalesce(occurred_at, subject, ''), replaced_at,
       editor, substr(coalesce(body, subject), 1, 100),
       CASE kind WHEN 'commented' THEN 'issuecomment-' WHEN 'reviewed' THEN 'pullrequestreview-'
           WHEN 'review_comment' THEN 'discussion_r' WHEN 'pull_request' THEN 'issue-' END || github_id
FROM revisions AS r
WHERE NOT EXISTS (SELECT 1 FROM _bots WHERE repo = r.repo AND number = r.number AND login = r.editor)
UNION ALL
SELECT repo, number, 'deleted', anchor, strftime('%Y-%m-%dT%H:%M:%SZ', gone_ms / 1000, 'unixepoch'), actor,
       substr(body, 1, 100), anchor
FROM _items WHERE gone_ms IS NOT NULL AND kind <> 'committed' AND body <> ''
UNION ALL
SELECT repo, number, 'deleted', '', strftime('%Y-%m-%dT%H:%M:%SZ', gone_ms / 1000, 'unixepoch'), author,
       'the whole pull request', NULL
FROM _pulls WHERE gone_ms IS NOT NULL
UNION ALL
SELECT repo, 0, 'rule', branch || ' ' || source || coalesce(github_id, '') || ' ' || started_at, started_at, NULL,
       branch || ': ' || coalesce('the ruleset ' || iif(source = 'ruleset', name, NULL), 'its protection')
           || ' now requires ' || required_approvals || iif(required_approvals = 1, ' approval', ' approvals')
           || coalesce(' and the checks ' || (SELECT group_concat(value, ', ') FROM json_each(required_checks)), ''),
       NULL
FROM _branch_rules AS r
WHERE changed
UNION ALL
SELECT repo, 0, 'rule', branch || ' ' || source || coalesce(github_id, '') || ' ended ' || ended_at, ended_at, NULL,
       branch || ': ' || coalesce('the ruleset ' || iif(source = 'ruleset', name, NULL), 'its protection')
           || ' no longer holds', NULL
FROM _branch_rules AS r
WHERE ended_at IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM _branch_rules WHERE repo = r.repo AND branch = r.branch AND source = r.source
      AND github_id IS r.github_id AND started_at = r.ended_at AND rowid <> r.rowid)
