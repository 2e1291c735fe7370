-- Which texts were edited or deleted?
-- The wording that GitHub's page no longer shows, by the date that it was written.
SELECT repo, number, substr(occurred_at, 1, 10) AS written, fate, kind, github_id, author, substr(body, 1, 100) AS text
FROM (SELECT repo, number, occurred_at, 'edited' AS fate, kind, github_id, editor AS author, coalesce(body, subject) AS body FROM revisions
      UNION ALL
      SELECT repo, number, occurred_at, 'deleted', kind, github_id, actor, body FROM vanished WHERE kind <> 'committed' AND body <> '')
WHERE repo = :repo AND coalesce(occurred_at, '0000') BETWEEN :since AND :until
ORDER BY occurred_at DESC, repo, number;
