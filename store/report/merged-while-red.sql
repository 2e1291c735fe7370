-- What was merged while its checks had failed or were still running?
-- By the checks of the merged head as they stood at that moment, required or not. A later re-run changes nothing.
-- Merges whose checks are not archived are left out.
SELECT repo, number, substr(merged_at, 1, 10) AS merged, author, merged_by, checks_at_merge, checks_not_passed, title
FROM merges
WHERE repo = :repo AND merged_at BETWEEN :since AND :until AND checks_at_merge IN ('failure', 'pending')
ORDER BY merged_at DESC, repo, number;
