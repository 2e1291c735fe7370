-- How long does it take from ready for review to merged?
-- By month of merging. Time in draft before it was first ready is left out.
WITH ranked AS (
    SELECT month, hours,
           row_number() OVER (PARTITION BY month ORDER BY hours) AS place,
           count(*) OVER (PARTITION BY month) AS n
    FROM (SELECT substr(merged_at, 1, 7) AS month, hours_to_merge AS hours
          FROM pr_metrics
          WHERE repo = :repo AND merged_at BETWEEN :since AND :until AND hours_to_merge IS NOT NULL)
)
SELECT month, n AS merged,
       round(avg(hours) FILTER (WHERE place IN ((n + 1) / 2, (n + 2) / 2)), 1) AS median_hours,
       round(max(hours) FILTER (WHERE place = (9 * n + 9) / 10), 1) AS p90_hours
FROM ranked
GROUP BY month
ORDER BY month;
