-- How long until the first review?
-- From ready for review to the first review or approval by a person other than the author, by the date of becoming
-- ready. Pull requests that never got one are left out.
WITH ranked AS (
    SELECT *, {{.Ranked "part"}}
    FROM (SELECT {{.Group "ready_at"}} AS part, {{.Hours "hours_to_reviewed"}} AS hours
          FROM pr_metrics AS m{{.GroupJoin}}
          WHERE {{.Chosen}} AND {{.During "ready_at"}})
    WHERE hours IS NOT NULL
)
SELECT part AS {{.GroupName}}, n AS reviewed,
       {{.Median}},
       {{.P90}}
FROM ranked
GROUP BY 1
ORDER BY 1;
