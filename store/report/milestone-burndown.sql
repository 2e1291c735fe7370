-- How many pull requests are still open in each milestone?
-- One row for each week, from its Monday, in which that number moved. A period also starts with each milestone that had
-- some open.
WITH stays AS (
    SELECT repo, milestone, max(m.started_at, s.started_at) AS entered, min(m.until, s.until) AS gone
    FROM milestone_spans AS m JOIN state_spans AS s USING (repo, number)
    WHERE {{.Chosen}} AND state IN ('open', 'draft') AND m.started_at < s.until AND s.started_at < m.until
), moves AS (
    SELECT repo, milestone, date(at, '-6 days', 'weekday 1') AS week, sum(step) AS change, max(step = 0) AS starts
    FROM (SELECT repo, milestone, entered AS at, 1 AS step FROM stays
          UNION ALL
          SELECT repo, milestone, gone, -1 FROM stays WHERE gone < '9999'
          UNION ALL
          SELECT repo, milestone, {{.From}}, 0 FROM stays WHERE entered < {{.From}} AND gone >= {{.From}})
    WHERE at <= {{.To}}
    GROUP BY 1, 2, 3
)
SELECT * FROM (
    SELECT repo, milestone, week, change, sum(change) OVER (PARTITION BY repo, milestone ORDER BY week) AS open
    FROM moves
    WHERE change <> 0 OR starts)
WHERE date(week, '+7 days') > {{.From}}
ORDER BY repo, milestone, week;
