-- Whose turn is it?
-- Open pull requests that are not drafts, by when the wait began. It is the author's turn after feedback that they have
-- not answered, and a reviewer's once they are asked or the author has answered them. What is approved waits for a
-- maintainer to land it. A wait is counted up to where the repository's data ends.
WITH ends AS MATERIALIZED (SELECT repo, data_until FROM repos)
SELECT coalesce(waiting_on, CASE reason WHEN 'approved' THEN '(a maintainer)' WHEN 'requested' THEN '(a hidden team)'
        ELSE '(any reviewer)' END) AS reviewer,
       count(*) AS waiting, round(max(julianday(data_until) - julianday(started_at))) AS longest_days,
       group_concat(repo || '#' || number, ' ') AS pull_requests, sum(reason IN ('feedback', 'label')) AS as_author
FROM (SELECT * FROM turns JOIN ends USING (repo)
      WHERE {{.Chosen}} AND {{.During "coalesce(started_at, '0000')"}} ORDER BY started_at)
GROUP BY 1
ORDER BY waiting DESC, longest_days DESC, 1;
