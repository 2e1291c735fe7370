-- How long until a person first responds?
-- From ready for review to the first comment or review by a person other than the author, by the date of becoming
-- ready. The times are of those that got a response before they were closed. Unknown counts those for which the archive
-- has no response, and lacks comments or reviews that could be one.
WITH ranked AS (
    SELECT *, {{.Ranked "part"}}
    FROM (SELECT {{.Group "ready_at"}} AS part, {{.Hours "hours_to_first_response"}} AS hours, answered
          FROM pr_metrics AS m{{.GroupJoin}}
          WHERE {{.Chosen}} AND {{.During "ready_at"}})
)
SELECT part AS {{.GroupName}}, count(*) AS ready, sum(NOT answered) AS unanswered,
       {{.Median}},
       {{.P90}}, sum(answered IS NULL) AS unknown
FROM ranked
GROUP BY 1
ORDER BY 1;
