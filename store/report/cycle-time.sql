-- How long does it take from ready for review to landed?
-- By the date of landing, which includes what a bot lands.
WITH ranked AS (
    SELECT *, {{.Ranked "part"}}
    FROM (SELECT {{.Group "landed_at"}} AS part, {{.Hours "hours_to_land"}} AS hours
          FROM pr_metrics AS m{{.GroupJoin}}
          WHERE {{.Chosen}} AND {{.During "landed_at"}})
    WHERE hours IS NOT NULL
)
SELECT part AS {{.GroupName}}, n AS merged,
       {{.Median}},
       {{.P90}}
FROM ranked
GROUP BY 1
ORDER BY 1;
