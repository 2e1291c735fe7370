-- Which fixes were backported, and which were not?
-- A row for each backport of what landed, by the date of that landing. In a repository that has backports, a fix that
-- has none gets a row too. A fix closes an issue, or has "fix" or "bug" at the start of its title or in a label.
SELECT p.repo, p.number, substr(p.landed_at, 1, 10) AS landed, b.branch, b.number AS backport,
       CASE WHEN b.repo IS NULL THEN 'none' WHEN b.reverted THEN 'reverted' WHEN b.landed THEN 'landed'
            ELSE (SELECT state FROM prs WHERE repo = b.repo AND number = b.number) END AS outcome,
       round(iif(b.landed, max(julianday(b.occurred_at) - julianday(p.landed_at), 0), NULL), 1) AS days_to_backport,
       b.released_in, title
FROM (SELECT * FROM prs WHERE {{.Chosen}} AND {{.During "landed_at"}}) AS p
LEFT JOIN backports AS b ON b.original_repo = p.repo AND b.original_number = p.number AND b.repo = p.repo
WHERE b.repo IS NOT NULL OR p.repo IN (SELECT repo FROM backports)
  AND NOT EXISTS (SELECT 1 FROM backports WHERE repo = p.repo AND number = p.number)
  AND (title LIKE 'fix%' OR title LIKE 'bug%' OR title LIKE '[bug%'
       OR EXISTS (SELECT 1 FROM pr_closing_issues WHERE repo = p.repo AND number = p.number)
       OR EXISTS (SELECT 1 FROM pr_labels WHERE repo = p.repo AND number = p.number
                  AND (label LIKE '%bug%' AND label NOT LIKE '%debug%' OR label LIKE 'fix%')))
ORDER BY p.landed_at DESC, p.repo, p.number, b.branch, b.number;
