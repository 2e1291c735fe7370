-- How many pull requests are opened, merged and closed each month?
-- Closed means closed without merging, and not reopened since.
SELECT substr(at, 1, 7) AS month, sum(what = 'opened') AS opened, sum(what = 'merged') AS merged, sum(what = 'closed') AS closed
FROM (SELECT created_at AS at, 'opened' AS what FROM prs WHERE repo = :repo
      UNION ALL
      SELECT closed_at, state FROM prs WHERE repo = :repo AND state <> 'open')
WHERE at BETWEEN :since AND :until
GROUP BY month
ORDER BY month;
