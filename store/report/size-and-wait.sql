-- Do larger pull requests wait longer?
-- What landed, by lines added and deleted, by the date of landing.
WITH sized AS (
    SELECT CASE WHEN lines_changed < 10 THEN 0 WHEN lines_changed < 50 THEN 1 WHEN lines_changed < 200 THEN 2
                WHEN lines_changed < 1000 THEN 3 ELSE 4 END AS size,
           {{.Hours "hours_to_first_response"}} AS response, {{.Hours "hours_to_land"}} AS merge, review_rounds
    FROM pr_metrics
    WHERE {{.Chosen}} AND {{.During "landed_at"}} AND lines_changed IS NOT NULL
), ranked AS (
    SELECT *, row_number() OVER (PARTITION BY size ORDER BY response NULLS LAST) AS by_response,
              row_number() OVER (PARTITION BY size ORDER BY merge) AS by_merge
    FROM sized
), totals AS (
    SELECT size, count(*) AS n, count(response) AS answered FROM sized GROUP BY size
)
SELECT json_array('0-9', '10-49', '50-199', '200-999', '1000 or more') ->> size AS lines, n AS merged,
       round(avg(response) FILTER (WHERE by_response IN ((answered + 1) / 2, (answered + 2) / 2)),
           1) AS median_hours_to_response,
       round(avg(merge) FILTER (WHERE by_merge IN ((n + 1) / 2, (n + 2) / 2)), 1) AS median_hours_to_merge,
       round(avg(review_rounds), 1) AS mean_review_rounds
FROM ranked JOIN totals USING (size)
GROUP BY size
ORDER BY size;
