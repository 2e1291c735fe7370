-- What was merged with no approval from another person?
-- Only GitHub's own approvals count, as they stood at the moment of merging: not a bot's, and not an "LGTM" in a comment.
-- Where has_gaps is 1, one may have been missed.
SELECT repo, number, substr(merged_at, 1, 10) AS merged, author, merged_by, self_merged, change_requests, bot_approvals, has_gaps, title
FROM merges
WHERE repo = :repo AND merged_at BETWEEN :since AND :until AND approvals = 0
ORDER BY merged_at DESC, repo, number;
