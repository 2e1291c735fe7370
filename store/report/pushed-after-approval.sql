-- What was changed after its last approval, and then landed?
-- Approvals stood at the landing, but none was of the code that landed.
SELECT repo, number, substr(landed_at, 1, 10) AS merged, author,
       (SELECT group_concat(DISTINCT coalesce(approver, 'ghost')) FROM approvals
           WHERE repo = m.repo AND number = m.number AND bearing = 'outdated') AS approvers,
       landed_by AS merged_by, has_gaps, title
FROM {{.Landings}} AS m
ORDER BY landed_at DESC, repo, number;
