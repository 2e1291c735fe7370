-- How long does it take from landed to released?
-- To the earliest tag that holds it, by the date of landing. It needs sync --git. The times are of those that are
-- released.
WITH ranked AS (
    SELECT *, {{.Ranked "part"}}
    FROM (SELECT {{.Group "landed_at"}} AS part, max(unixepoch(released_at) - unixepoch(landed_at), 0) / 3600.0 AS hours
          FROM prs{{.GroupJoin}}
          WHERE {{.Chosen}} AND {{.During "landed_at"}} AND repo IN (SELECT repo FROM branch_commits))
)
SELECT part AS {{.GroupName}}, count(*) AS landed, count(*) - n AS unreleased,
       {{.Median}},
       {{.P90}}
FROM ranked
GROUP BY 1
ORDER BY 1;
