-- How long until the first review?
-- From ready for review to the first review or approval by a person other than the author, by the date of becoming
-- ready. Pull requests that never got one are left out.
WITH ranked AS (
    SELECT part, hours,
           row_number() OVER (PARTITION BY part ORDER BY hours) AS place,
           count(*) OVER (PARTITION BY part) AS n
    FROM (SELECT {{.Group "ready_at"}} AS part, {{.Hours "hours_to_reviewed"}} AS hours
          FROM pr_metrics{{.GroupJoin}}
          WHERE {{.Chosen}} AND {{.During "ready_at"}} AND hours IS NOT NULL)
)
SELECT part AS {{.GroupName}}, n AS reviewed,
       round(avg(hours) FILTER (WHERE place IN ((n + 1) / 2, (n + 2) / 2)), 1) AS median_hours,
       round(max(hours) FILTER (WHERE place = (9 * n + 9) / 10), 1) AS p90_hours
FROM ranked
GROUP BY 1
ORDER BY 1;
