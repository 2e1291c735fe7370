-- How long do pull requests stay under each label?
-- From putting it on to taking it off or closing the pull request, by the date that it was put on. One that is still
-- on is counted up to where the repository's data ends.
WITH ends AS MATERIALIZED (SELECT repo, data_until FROM repos), ranked AS (
    SELECT *,
           row_number() OVER (PARTITION BY part, label ORDER BY days) AS place,
           count(*) OVER (PARTITION BY part, label) AS n
    FROM (SELECT {{.Group "started_at"}} AS part, label, ended_at IS NULL AND closed_at IS NULL AS ongoing,
                 julianday(min(until, coalesce(closed_at, data_until))) - julianday(started_at) AS days
          FROM label_spans JOIN prs USING (repo, number){{.GroupJoin}} JOIN ends USING (repo)
          WHERE {{.Chosen}} AND {{.During "started_at"}} AND started_at <= coalesce(closed_at, started_at))
)
SELECT {{.GroupColumn}}label, n AS times, sum(ongoing) AS still_on,
       round(avg(days) FILTER (WHERE place IN ((n + 1) / 2, (n + 2) / 2)), 1) AS median_days,
       round(sum(days)) AS total_days
FROM ranked
GROUP BY part, label
ORDER BY part, total_days DESC, label;
