-- What reached a branch with no pull request?
-- The commits of a branch's first-parent history that no archived pull request brought, by their date. It needs sync
-- --git. Git does not record who pushed, and an author can set a commit's name and date freely.
SELECT repo, branch, sha, committed_at, author_name, gone_at,
       substr(message, 1, instr(message || char(10), char(10)) - 1) AS title
FROM branch_commits
WHERE number IS NULL AND {{.Filter.ChosenCommits}} AND {{.During "committed_at"}}
ORDER BY committed_at DESC, repo, branch, seq DESC;
