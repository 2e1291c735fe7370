-- How long do pull requests spend in the merge queue?
-- All stays of a pull request together, by the date that it first entered. One that is still there has no time yet.
WITH entered AS (
    SELECT repo, number, min(occurred_at) AS entered_at, count(*) AS entries FROM timeline
    WHERE kind = 'added_to_merge_queue' AND {{.Chosen}}
    GROUP BY repo, number
), ranked AS (
    SELECT *, {{.Ranked "part"}}
    FROM (SELECT {{.Group "entered_at"}} AS part, entries, landed_at, nullif(hours_in_queue, 0) AS hours
          FROM entered JOIN pr_metrics USING (repo, number){{.GroupJoin}}
          WHERE {{.During "entered_at"}})
)
SELECT part AS {{.GroupName}}, count(*) AS queued, count(landed_at) AS landed, sum(entries > 1) AS queued_again,
       {{.Median}},
       {{.P90}}
FROM ranked
GROUP BY 1
ORDER BY 1;
