-- Who is being waited on?
-- Unanswered review requests on open pull requests that are not drafts, by the date of the request.
SELECT coalesce(reviewer, '(a hidden team)') AS reviewer, count(*) AS waiting,
       round(julianday('now') - julianday(min(since))) AS longest_days, group_concat(pull_request, ' ') AS pull_requests
FROM (SELECT reviewer, repo || '#' || number AS pull_request, min(requested_at) AS since
      FROM review_waits JOIN prs USING (repo, number)
      WHERE repo = :repo AND requested_at BETWEEN :since AND :until AND outcome = 'waiting' AND NOT draft AND gone_at IS NULL
      GROUP BY reviewer, repo, number
      ORDER BY since)
GROUP BY 1
ORDER BY waiting DESC, longest_days DESC, 1;
