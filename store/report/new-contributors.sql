-- How are new contributors received, and do they come back?
-- Each person's first pull request in a repository, by the date of its opening. The time is to the first response.
-- They came back if they opened another at least a day later, so recent figures may still rise.
WITH theirs AS (
    SELECT repo, number, row_number() OVER person AS nth, max(created_at) OVER (person ROWS BETWEEN UNBOUNDED PRECEDING
           AND UNBOUNDED FOLLOWING) AS latest
    FROM prs
    WHERE author IS NOT NULL AND created_at IS NOT NULL
    WINDOW person AS (PARTITION BY repo, coalesce(author_id, lower(author)) ORDER BY created_at, number)
), ranked AS (
    SELECT *, {{.Ranked "part"}}
    FROM (SELECT {{.Group "created_at"}} AS part, {{.Hours "hours_to_first_response"}} AS hours, answered, landed_at,
                 julianday(latest) - julianday(created_at) >= 1 AS came_back
          FROM theirs JOIN pr_metrics AS m USING (repo, number){{.GroupJoin}}
          WHERE nth = 1 AND {{.Chosen}} AND {{.During "created_at"}})
)
SELECT part AS {{.GroupName}}, count(*) AS newcomers, sum(NOT answered) AS unanswered,
       {{.Median}},
       count(landed_at) AS landed, sum(came_back) AS came_back,
       round(100.0 * sum(came_back) / count(*), 1) AS came_back_percent
FROM ranked
GROUP BY 1
ORDER BY 1;
