-- What has gone stale?
-- Open pull requests, drafts included, in which no person has written or pushed for 30 days when the data ends, by the
-- date that one last did. A bot's reminder does not count.
WITH ends AS MATERIALIZED (SELECT repo, data_until FROM repos)
SELECT repo, number, substr(active_at, 1, 10) AS last_active,
       round(julianday(data_until) - julianday(active_at), 1) AS idle_days, draft, p.author,
       (SELECT group_concat(coalesce(waiting_on, '(' || reason || ')')) FROM turns
        WHERE repo = p.repo AND number = p.number) AS waiting_on,
       title, url
FROM prs AS p JOIN pr_metrics USING (repo, number) JOIN ends USING (repo)
WHERE {{.Chosen}} AND {{.During "active_at"}} AND p.state = 'open' AND gone_at IS NULL
  AND julianday(data_until) - julianday(active_at) >= 30
ORDER BY active_at, repo, number;
