-- How long until the first review?
-- From ready for review to the first review by a person other than the author, by month of becoming ready.
-- Pull requests that never got one are left out.
WITH ranked AS (
    SELECT month, hours,
           row_number() OVER (PARTITION BY month ORDER BY hours) AS place,
           count(*) OVER (PARTITION BY month) AS n
    FROM (SELECT substr(ready_at, 1, 7) AS month, hours_to_first_review AS hours
          FROM pr_metrics
          WHERE repo = :repo AND ready_at BETWEEN :since AND :until AND hours_to_first_review IS NOT NULL)
)
SELECT month, n AS reviewed,
       round(avg(hours) FILTER (WHERE place IN ((n + 1) / 2, (n + 2) / 2)), 1) AS median_hours,
       round(max(hours) FILTER (WHERE place = (9 * n + 9) / 10), 1) AS p90_hours
FROM ranked
GROUP BY month
ORDER BY month;
