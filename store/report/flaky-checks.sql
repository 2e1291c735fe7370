-- Which checks are flaky?
-- Checks that failed and then passed on the same commit, by the date of the failure. A cancelled run is no failure.
WITH tried AS (
    SELECT repo, name, app, sha, min(number) AS number,
           min(completed_at) FILTER (WHERE replaced AND state IN ('failure', 'error', 'timed_out', 'startup_failure'))
               AS failed_at,
           max(started_at) FILTER (WHERE state = 'success') AS passed_at,
           min(started_at) AS started_at
    FROM checks
    WHERE {{.Chosen}}
    GROUP BY repo, name, app, sha
), judged AS (
    SELECT repo, name, app, number, failed_at, coalesce(failed_at <= passed_at, 0) AS flaky,
           {{.Group "coalesce(failed_at, started_at)"}} AS part
    FROM tried{{.GroupJoin}}
    WHERE {{.During "coalesce(failed_at, started_at)"}}
)
SELECT {{.GroupColumn}}repo, name, app, sum(flaky) AS flaky_commits, count(*) AS commits,
       round(100.0 * sum(flaky) / count(*), 1) AS percent,
       substr(max(failed_at) FILTER (WHERE flaky), 1, 10) AS last_failure,
       group_concat(DISTINCT '#' || number) FILTER (WHERE flaky) AS pull_requests
FROM judged
GROUP BY part, repo, name, app
HAVING flaky_commits > 0
ORDER BY part, flaky_commits DESC, repo, name;
