-- Whose turn is it?
-- Open pull requests that are not drafts, by when the wait began. It is the author's turn after feedback that they have
-- not answered, and a reviewer's once they are asked or the author has answered them. What an insider has approved
-- waits for a maintainer to land it. A wait is counted up to where the repository's data ends.
WITH ends AS MATERIALIZED (SELECT repo, data_until FROM repos), waits AS (
    SELECT {{.Group "started_at"}} AS part, repo, number, reason, julianday(data_until) - julianday(started_at) AS days,
           coalesce(waiting_on, CASE reason WHEN 'approved' THEN '(a maintainer)' WHEN 'requested' THEN '(a hidden team)'
                                ELSE '(any reviewer)' END) AS reviewer
    FROM turns{{.GroupJoin}} JOIN ends USING (repo)
    WHERE {{.Chosen}} AND {{.During "coalesce(started_at, '0000')"}}
    ORDER BY started_at
)
{{if .Each -}}
SELECT {{.GroupColumn}}repo, number, group_concat(reviewer) AS waiting_on, group_concat(DISTINCT reason) AS reason,
       round(max(days), 1) AS days, author, title, url
FROM waits JOIN prs USING (repo, number)
GROUP BY part, repo, number
ORDER BY part, max(days) DESC, repo, number;
{{- else -}}
SELECT {{.GroupColumn}}reviewer, count(*) AS waiting, round(max(days)) AS longest_days,
       group_concat(repo || '#' || number, ' ') AS pull_requests, sum(reason IN ('feedback', 'label')) AS as_author
FROM waits
GROUP BY part, reviewer
ORDER BY part, waiting DESC, longest_days DESC, reviewer;
{{- end}}
