-- What was reverted, and how soon?
-- Reverts that landed, by their date. A revert that was itself undone is no longer standing.
SELECT reverted_repo AS repo, reverted_number AS number, substr(occurred_at, 1, 10) AS reverted,
       round(julianday(occurred_at) - julianday(coalesce(merged_at, closed_at)), 1) AS days_to_revert,
       iif(r.repo = reverted_repo, '', r.repo) || coalesce('#' || r.number, substr(sha, 1, 7), 'a bot') AS reverted_by,
       partial, standing, evidence, title
FROM (SELECT * FROM reverts WHERE landed AND reverted_number IS NOT NULL) AS r
LEFT JOIN prs AS p ON p.repo = reverted_repo AND p.number = reverted_number
WHERE occurred_at BETWEEN :since AND :until AND reverted_repo IN (SELECT repo FROM repos WHERE repo = :repo)
ORDER BY occurred_at DESC, 1, 2;
