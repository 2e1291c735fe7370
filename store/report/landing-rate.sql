-- How much of what people, bots and coding agents open lands, and is reverted?
-- By the date of opening. The share that landed is of those that are no longer open. One counts as reverted once all of
-- it was, even if it was brought back.
WITH opened AS (
    SELECT {{.Group "created_at"}} AS part, landed_how IS NOT NULL AS landed, landed_how IS NULL AND state = 'closed' AS closed,
           landed_how IS NOT NULL AND EXISTS (SELECT 1 FROM reverts
               WHERE reverted_repo = p.repo AND reverted_number = p.number AND landed AND extent = 'whole') AS undone
    FROM prs AS p{{.GroupJoin}}
    WHERE {{.Chosen}} AND {{.During "created_at"}}
)
SELECT part AS {{.GroupName}}, count(*) AS opened, sum(landed) AS landed, sum(closed) AS closed,
       round(100.0 * sum(landed) / sum(landed OR closed), 1) AS landed_percent, sum(undone) AS reverted,
       round(100.0 * sum(undone) / sum(landed), 1) AS reverted_percent
FROM opened
GROUP BY 1
ORDER BY 1;
