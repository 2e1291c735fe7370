-- Who does the reviewing?
-- Reviews of other people's pull requests, and approvals by comment, by their date. Where someone has review comments
-- and no archived review, those of one day count as one. Bots are left out, and deleted accounts are ghost. A team
-- here is the reviewer's.
WITH opened AS MATERIALIZED (SELECT repo, number, author AS opener FROM prs WHERE {{.Chosen}}), acts AS (
    SELECT repo, number, author AS reviewer, occurred_at, submitted_state = 'changes_requested' AS objects,
           EXISTS (SELECT 1 FROM approvals
                   WHERE repo = r.repo AND number = r.number AND github_id = r.github_id) AS approves,
           1 AS review, 0 AS comments
    FROM opened CROSS JOIN reviews AS r USING (repo, number)
    WHERE {{.During "occurred_at"}} AND author IS NOT opener AND NOT author_is_bot
    UNION ALL
    SELECT repo, number, approver, min(occurred_at), 0, 1, 1, 0
    FROM approvals
    WHERE {{.Chosen}} AND {{.During "occurred_at"}} AND kind = 'commented'
    GROUP BY repo, number, github_id
{{- if not .FormalReviews}}
    UNION ALL
    SELECT repo, number, author, last_at, 0, 0,
           NOT EXISTS (SELECT 1 FROM reviews WHERE repo = c.repo AND number = c.number AND author IS c.author), comments
    FROM (SELECT repo, number, author, max(occurred_at) AS last_at, count(*) AS comments
          FROM opened CROSS JOIN review_comments USING (repo, number)
          WHERE {{.During "occurred_at"}} AND author IS NOT opener AND NOT author_is_bot
          GROUP BY number, author, repo, substr(occurred_at, 1, 10)) AS c
{{- end}}
)
SELECT {{if .By}}{{.Group "occurred_at"}} AS {{.GroupName}}{{else}}coalesce(reviewer, 'ghost') AS reviewer{{end}},
       count(DISTINCT repo || '#' || number) AS pull_requests, sum(review) AS reviews,
       sum(approves) AS approvals, sum(objects IS 1) AS change_requests, substr(max(occurred_at), 1, 10) AS last_review,
       sum(comments) AS review_comments
FROM acts{{if eq .By "team"}}
LEFT JOIN (SELECT team AS part, member FROM teams) ON member = reviewer{{else}}{{.GroupJoin}}{{end}}
GROUP BY 1
ORDER BY {{if not .By.ByTime}}pull_requests DESC, {{end}}1;
