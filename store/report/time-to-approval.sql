-- How long until the last approval, and in how many rounds?
-- What landed with an approval of any kind, by the date of landing. A round is a version that was reviewed or approved.
WITH ranked AS (
    SELECT *, {{.Ranked "part"}}
    FROM (SELECT {{.Group "landed_at"}} AS part, {{.Hours "hours_to_last_approval"}} AS hours, {{.Rounds}} AS rounds
          FROM pr_metrics AS m{{.GroupJoin}}
          WHERE {{.Chosen}} AND {{.During "landed_at"}})
    WHERE hours IS NOT NULL
)
SELECT part AS {{.GroupName}}, n AS approved,
       {{.Median}},
       {{.P90}},
       round(avg(rounds), 1) AS mean_review_rounds, sum(rounds = 1) AS in_one_round
FROM ranked
GROUP BY 1
ORDER BY 1;
