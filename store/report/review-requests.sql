-- How long does each reviewer or team take to answer a request?
-- From the request to their first review, review comment or approval, by the date of the request and without time in
-- draft. Anyone's review answers for a team. The times are of the answered ones. A request lapses when its pull request
-- is closed first.
WITH asked AS (
    SELECT {{.Group "requested_at"}} AS part, repo, number, coalesce(reviewer, '(hidden)') AS reviewer, requested_at, outcome,
           coalesce((SELECT min(occurred_at) FROM approvals
                     WHERE repo = w.repo AND number = w.number AND approver = w.reviewer
                       AND occurred_at BETWEEN requested_at AND coalesce(ended_at, '9999')),
                    iif(outcome IN ('waiting', 'withdrawn', 'lapsed'), NULL, ended_at)) AS answered_at
    FROM review_waits AS w{{.GroupJoin}}
    WHERE {{.Chosen}} AND {{.During "requested_at"}}
), ranked AS (
    SELECT *, {{.Ranked "part, reviewer"}}
    FROM (SELECT *, (unixepoch(answered_at) - unixepoch(requested_at) - (
                     SELECT total(max(unixepoch(min(until, answered_at)) - unixepoch(max(started_at, requested_at)), 0))
                     FROM state_spans WHERE repo = a.repo AND number = a.number AND state = 'draft')) / 3600 AS hours
          FROM asked AS a LIMIT -1)
)
SELECT {{.GroupColumn}}reviewer, count(*) AS requests, n AS answered,
       {{.Median}},
       {{.P90}},
       sum(hours IS NULL AND outcome = 'waiting') AS waiting, sum(hours IS NULL AND outcome = 'lapsed') AS lapsed,
       sum(hours IS NULL AND outcome = 'withdrawn') AS withdrawn
FROM ranked
GROUP BY part, reviewer
ORDER BY part, requests DESC, reviewer;
