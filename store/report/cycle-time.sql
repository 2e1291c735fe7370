-- How long does it take from ready for review to landed?
-- By the date of landing, which includes what a bot lands. Time in draft before it was first ready is left out.
WITH ranked AS (
    SELECT part, hours,
           row_number() OVER (PARTITION BY part ORDER BY hours) AS place,
           count(*) OVER (PARTITION BY part) AS n
    FROM (SELECT {{.Group "landed_at"}} AS part, {{.Hours "hours_to_land"}} AS hours
          FROM pr_metrics{{.GroupJoin}}
          WHERE {{.Chosen}} AND {{.During "landed_at"}} AND hours IS NOT NULL)
)
SELECT part AS {{.GroupName}}, n AS merged,
       round(avg(hours) FILTER (WHERE place IN ((n + 1) / 2, (n + 2) / 2)), 1) AS median_hours,
       round(max(hours) FILTER (WHERE place = (9 * n + 9) / 10), 1) AS p90_hours
FROM ranked
GROUP BY 1
ORDER BY 1;
