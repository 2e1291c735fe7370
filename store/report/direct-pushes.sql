-- What reached a branch with no pull request?
-- The pushes that landed no archived pull request, by their date, with who pushed. With sync --git it has each of their
-- commits, and those from before GitHub's list of pushes begins. An author can set a commit's name and date freely.
SELECT repo, branch, sha, committed_at, author_name, gone_at,
       substr(message, 1, instr(message || char(10), char(10)) - 1) AS title,
       actor AS pushed_by, iif(how IS NULL, NULL, occurred_at) AS pushed_at, how
FROM direct_pushes
WHERE {{.Pushed}}
ORDER BY occurred_at DESC, repo, branch, seq DESC;
