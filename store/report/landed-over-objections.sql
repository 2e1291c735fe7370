-- What landed over an objection?
-- Landings at which a request for changes or a NACK stood, or such a request had been dismissed and its writer had not
-- approved since, by their date. It also has those with a thread that is still unresolved: GitHub does not say when one
-- was resolved.
SELECT * FROM (
    SELECT repo, number, substr(l.landed_at, 1, 10) AS landed, l.author, landed_by, change_requests, nacked_by,
           (SELECT group_concat(DISTINCT coalesce(author, 'ghost')) FROM reviews AS r
            WHERE repo = l.repo AND number = l.number AND submitted_state = 'changes_requested'
              AND dismissed_at <= l.landed_at AND NOT EXISTS (
                  SELECT 1 FROM approvals WHERE repo = l.repo AND number = l.number AND approver = r.author
                    AND occurred_at BETWEEN r.occurred_at AND l.landed_at)) AS dismissed,
           unresolved_threads, title
    FROM {{.Landings}} AS l JOIN pr_metrics USING (repo, number)
    ORDER BY l.landed_at DESC, repo, number)
WHERE change_requests > 0 OR nacked_by IS NOT NULL OR dismissed IS NOT NULL OR unresolved_threads > 0;
