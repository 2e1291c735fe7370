-- How long does it take from landed to released?
-- To the earliest tag that holds it, by the date of landing. It needs sync --git. The times are of those that are
-- released.
WITH ranked AS (
    SELECT part, hours,
           row_number() OVER (PARTITION BY part ORDER BY hours NULLS LAST) AS place,
           count(hours) OVER (PARTITION BY part) AS n
    FROM (SELECT {{.Group "landed_at"}} AS part, max(unixepoch(released_at) - unixepoch(landed_at), 0) / 3600.0 AS hours
          FROM prs{{.GroupJoin}}
          WHERE {{.Chosen}} AND {{.During "landed_at"}} AND repo IN (SELECT repo FROM branch_commits))
)
SELECT part AS {{.GroupName}}, count(*) AS landed, count(*) - n AS unreleased,
       round(avg(hours) FILTER (WHERE place IN ((n + 1) / 2, (n + 2) / 2)), 1) AS median_hours,
       round(max(hours) FILTER (WHERE place = (9 * n + 9) / 10), 1) AS p90_hours
FROM ranked
GROUP BY 1
ORDER BY 1;
