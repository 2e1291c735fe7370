-- What landed against the rules of its branch?
-- Landings with fewer approving reviews than the rules of that day required, or with a required check that had not
-- passed, by the date of landing. Someone may have been allowed to bypass the rules. Direct pushes are in direct-pushes.
SELECT repo, number, substr(landed_at, 1, 10) AS merged, base_ref, author, landed_by AS merged_by, required_approvals,
       rules_missed, verdict, title
FROM {{.Landings}}
WHERE NOT rules_met
ORDER BY landed_at DESC, repo, number;
