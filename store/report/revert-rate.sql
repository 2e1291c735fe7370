-- How much of what lands is reverted?
-- By the date of landing. A pull request counts once all of it was reverted, even if it was brought back later. Recent
-- months may still rise.
WITH landings AS (
    SELECT repo, number, landed_at, reverted,
           (SELECT max(extent = 'whole') FROM reverts
               WHERE reverted_repo = p.repo AND reverted_number = p.number AND landed) AS whole
    FROM prs AS p
    WHERE {{.Chosen}} AND {{.During "landed_at"}}
)
SELECT {{.Group "landed_at"}} AS {{.GroupName}}, count(*) AS landed, sum(whole IS 1) AS reverted,
       round(100.0 * sum(whole IS 1) / count(*), 1) AS percent, sum(reverted) AS still_reverted,
       sum(whole IS 0) AS partly_reverted
FROM landings{{.GroupJoin}}
GROUP BY 1
ORDER BY 1;
