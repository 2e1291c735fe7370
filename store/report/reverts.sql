-- What was reverted, and how soon?
-- Reverts that landed, by their date. A revert that was itself undone is no longer standing.
SELECT repo, number, substr(occurred_at, 1, 10) AS reverted,
       round(julianday(occurred_at) - julianday(coalesce(landed_at, closed_at)), 1) AS days_to_revert,
       reverted_by, partial, standing, evidence, title, extent
FROM (SELECT reverted_repo AS repo, reverted_number AS number, occurred_at, partial, standing, evidence, extent,
             iif(repo = reverted_repo, '', repo) || coalesce('#' || number, substr(sha, 1, 7), 'a bot') AS reverted_by
      FROM reverts
      WHERE landed AND reverted_number IS NOT NULL AND reverted_repo IN (SELECT repo FROM repos))
LEFT JOIN prs USING (repo, number)
WHERE {{.Chosen}} AND {{.During "occurred_at"}}
ORDER BY occurred_at DESC, 1, 2;
