-- Who does the reviewing?
-- Reviews of other people's pull requests, by the date of the review. Apps are left out, and deleted accounts are ghost.
SELECT coalesce(reviewer, 'ghost') AS reviewer, count(*) AS pull_requests, sum(reviews) AS reviews,
       sum(approvals) AS approvals, sum(change_requests) AS change_requests, substr(max(latest), 1, 10) AS last_review
FROM (SELECT repo, number, author AS reviewer, count(*) AS reviews, max(occurred_at) AS latest,
             sum(state = 'approved') AS approvals, sum(state = 'changes_requested') AS change_requests
      FROM reviews
      WHERE repo = :repo AND occurred_at BETWEEN :since AND :until AND author_type IS NOT 'bot'
      GROUP BY repo, number, author) AS r
WHERE reviewer IS NOT (SELECT author FROM prs WHERE repo = r.repo AND number = r.number)
GROUP BY 1
ORDER BY pull_requests DESC, 1;
