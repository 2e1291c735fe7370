-- Which texts were edited or deleted?
-- The wording that GitHub's page no longer shows, by when it was replaced. A deletion is dated by the sync that noticed
-- it.
SELECT repo, number, substr(occurred_at, 1, 10) AS written, fate, kind, github_id, author, substr(body, 1, 100) AS text,
       changed_at
FROM (SELECT repo, number, occurred_at, 'edited' AS fate, kind, github_id, editor AS author,
    coalesce(body, subject) AS body, replaced_at AS changed_at
      FROM revisions
      UNION ALL
      SELECT repo, number, occurred_at, 'deleted', kind, github_id, actor, body, gone_at FROM vanished
      WHERE kind <> 'committed' AND body <> '')
WHERE {{.Chosen}} AND {{.During "coalesce(changed_at, occurred_at, '0000')"}}
ORDER BY changed_at DESC, repo, number, occurred_at DESC;
