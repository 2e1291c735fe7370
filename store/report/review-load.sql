-- Who does the reviewing?
-- Reviews of other people's pull requests, and approvals by comment, by their date. Bots are left out, and deleted
-- accounts are ghost. A team here is the reviewer's.
WITH acts AS (
    SELECT repo, number, author AS reviewer, occurred_at, submitted_state = 'changes_requested' AS objects,
           EXISTS (SELECT 1 FROM approvals
               WHERE repo = r.repo AND number = r.number AND github_id = r.github_id) AS approves
    FROM reviews AS r
    WHERE {{.Chosen}} AND {{.During "occurred_at"}} AND NOT author_is_bot
      AND author IS NOT (SELECT author FROM prs WHERE repo = r.repo AND number = r.number)
    UNION ALL
    SELECT repo, number, approver, min(occurred_at), 0, 1
    FROM approvals
    WHERE {{.Chosen}} AND {{.During "occurred_at"}} AND kind = 'commented'
    GROUP BY repo, number, github_id
)
SELECT {{if .By}}{{.Group "occurred_at"}} AS {{.GroupName}}{{else}}coalesce(reviewer, 'ghost') AS reviewer{{end}},
       count(DISTINCT repo || '#' || number) AS pull_requests, count(*) AS reviews,
       sum(approves) AS approvals, sum(objects IS 1) AS change_requests, substr(max(occurred_at), 1, 10) AS last_review
FROM acts{{if eq .By "team"}}
LEFT JOIN (SELECT team AS part, member FROM teams) ON member = reviewer{{else}}{{.GroupJoin}}{{end}}
GROUP BY 1
ORDER BY {{if ne .By "month"}}{{if ne .By "week"}}pull_requests DESC, {{end}}{{end}}1;
