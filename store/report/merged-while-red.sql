-- What landed while its checks had failed or were still running?
-- By the checks of its last head as they stood at that moment, required or not. A later re-run changes nothing.
-- Landings whose checks are not archived are left out.
SELECT repo, number, substr(landed_at, 1, 10) AS merged, author, landed_by AS merged_by, checks_at_merge,
       checks_not_passed, title
FROM {{.Landings}}
ORDER BY landed_at DESC, repo, number;
