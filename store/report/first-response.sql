-- How long until a person first responds?
-- From ready for review to the first comment or review by someone other than the author, by the date of becoming ready.
-- Bots neither ask nor answer here. The times are of those that got a response before they were closed. Unknown counts
-- those for which the archive has no response, and lacks comments or reviews that could be one.
WITH ranked AS (
    SELECT part, hours, answered,
           row_number() OVER (PARTITION BY part ORDER BY hours NULLS LAST) AS place,
           count(hours) OVER (PARTITION BY part) AS n
    FROM (SELECT {{.Group "ready_at"}} AS part, {{.Hours "hours_to_first_response"}} AS hours, answered
          FROM pr_metrics{{.GroupJoin}}
          WHERE {{.Chosen}} AND {{.During "ready_at"}} AND NOT author_is_bot)
)
SELECT part AS {{.GroupName}}, count(*) AS ready, sum(NOT answered) AS unanswered,
       round(avg(hours) FILTER (WHERE place IN ((n + 1) / 2, (n + 2) / 2)), 1) AS median_hours,
       round(max(hours) FILTER (WHERE place = (9 * n + 9) / 10), 1) AS p90_hours, sum(answered IS NULL) AS unknown
FROM ranked
GROUP BY 1
ORDER BY 1;
