-- How many pull requests are opened, merged and closed?
-- Merged includes what a bot lands. Closed means closed without landing, and not reopened since.
SELECT {{.Group "at"}} AS {{.GroupName}}, sum(what = 'opened') AS opened, sum(what = 'merged') AS merged,
       sum(what = 'closed') AS closed
FROM (SELECT repo, number, created_at AS at, 'opened' AS what FROM prs
      UNION ALL
      SELECT repo, number, coalesce(landed_at, closed_at), iif(landed_how IS NULL, state, 'merged') FROM prs
      WHERE state <> 'open' OR landed_how IS NOT NULL){{.GroupJoin}}
WHERE {{.Chosen}} AND {{.During "at"}}
GROUP BY 1
ORDER BY 1;
