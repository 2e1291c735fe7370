-- How long until a person first responds?
-- From ready for review to the first comment or review by someone other than the author, by month of becoming ready.
-- Bots neither ask nor answer here. The times are of those that got a response before they were closed.
WITH ranked AS (
    SELECT month, hours,
           row_number() OVER (PARTITION BY month ORDER BY hours NULLS LAST) AS place,
           count(hours) OVER (PARTITION BY month) AS n
    FROM (SELECT substr(ready_at, 1, 7) AS month, hours_to_first_response AS hours
          FROM pr_metrics
          WHERE repo = :repo AND ready_at BETWEEN :since AND :until AND NOT author_is_bot)
)
SELECT month, count(*) AS ready, count(*) - n AS unanswered,
       round(avg(hours) FILTER (WHERE place IN ((n + 1) / 2, (n + 2) / 2)), 1) AS median_hours,
       round(max(hours) FILTER (WHERE place = (9 * n + 9) / 10), 1) AS p90_hours
FROM ranked
GROUP BY month
ORDER BY month;
