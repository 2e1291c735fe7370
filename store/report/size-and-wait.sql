-- Do larger pull requests wait longer?
-- What landed, by lines added and deleted, by the date of landing.
WITH sized AS (
    SELECT {{.Group "landed_at"}} AS part,
           CASE WHEN lines_changed < 10 THEN 0 WHEN lines_changed < 50 THEN 1 WHEN lines_changed < 200 THEN 2
                WHEN lines_changed < 1000 THEN 3 ELSE 4 END AS size,
           {{.Hours "hours_to_first_response"}} AS response, {{.Hours "hours_to_land"}} AS merge, {{.Rounds}} AS rounds
    FROM pr_metrics AS m{{.GroupJoin}}
    WHERE {{.Chosen}} AND {{.During "landed_at"}} AND lines_changed IS NOT NULL
    LIMIT -1
), ranked AS (
    SELECT *, row_number() OVER (PARTITION BY part, size ORDER BY response NULLS LAST) AS by_response,
           row_number() OVER (PARTITION BY part, size ORDER BY merge) AS by_merge,
           count(*) OVER (PARTITION BY part, size) AS n, count(response) OVER (PARTITION BY part, size) AS answered
    FROM sized
)
SELECT {{.GroupColumn}}json_array('0-9', '10-49', '50-199', '200-999', '1000 or more') ->> size AS lines, n AS merged,
       round(avg(response) FILTER (WHERE by_response IN ((answered + 1) / 2, (answered + 2) / 2)),
             1) AS median_hours_to_response,
       round(avg(merge) FILTER (WHERE by_merge IN ((n + 1) / 2, (n + 2) / 2)), 1) AS median_hours_to_merge,
       round(avg(rounds), 1) AS mean_review_rounds
FROM ranked
GROUP BY part, size
ORDER BY part, size;
