-- What was changed after its last approval, and then merged?
-- The code that was merged is not the code that was last approved.
SELECT repo, number, substr(merged_at, 1, 10) AS merged, author, approvers, merged_by, has_gaps, title
FROM merges
WHERE repo = :repo AND merged_at BETWEEN :since AND :until AND pushed_after_approval
ORDER BY merged_at DESC, repo, number;
