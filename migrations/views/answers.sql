CREATE VIEW reverts AS
SELECT repo, number, sha, reverted_repo, reverted_number, landed, partial, evidence, occurred_at, standing, reverted_sha
FROM _reverts;

CREATE VIEW merges AS
SELECT repo, number, title, author, author_id, author_type, merged_by, merged_at, base_ref, head_sha, merge_sha,
       approvals, approvers, bot_approvals, approved_head, change_requests, unresolved_threads,
       self_merged, pushed_after_approval, approver_committed,
       EXISTS (SELECT 1 FROM _pull_gaps WHERE repo = p.repo AND number = p.number)
           OR EXISTS (SELECT 1 FROM _due WHERE repo = p.repo AND number = p.number)
           OR EXISTS (SELECT 1 FROM _attachments CROSS JOIN _uploads USING (address) WHERE repo = p.repo AND number = p.number AND sha256 IS NULL) AS has_gaps,
       checks_at_merge, checks_not_passed
FROM _pulls AS p
WHERE state = 'merged';

CREATE VIEW pr_metrics AS
SELECT repo, number, state, author, author_id, author_type, author_is_bot,
       created_at, ready_at, first_response_at, first_review_at, first_approval_at, merged_at, closed_at,
       max(unixepoch(first_response_at) - unixepoch(ready_at), 0) / 3600.0 AS hours_to_first_response,
       max(unixepoch(first_review_at) - unixepoch(ready_at), 0) / 3600.0 AS hours_to_first_review,
       max(unixepoch(first_approval_at) - unixepoch(ready_at), 0) / 3600.0 AS hours_to_approval,
       max(unixepoch(merged_at) - unixepoch(coalesce(ready_at, created_at)), 0) / 3600.0 AS hours_to_merge,
       draft_seconds / 3600.0 AS hours_in_draft, queue_seconds / 3600.0 AS hours_in_queue,
       review_rounds, force_pushes, force_pushed_after_approval, commits, human_comments, bot_comments,
       additions, deletions, additions + deletions AS lines_changed, changed_files
FROM _pulls;

CREATE VIEW review_waits AS
SELECT repo, number, name COLLATE NOCASE AS reviewer, started_by AS requested_by, started_at AS requested_at,
       outcome, ended_at, ended_by, (unixepoch(ended_at) - unixepoch(started_at)) / 3600.0 AS hours
FROM _spans
WHERE sort = 'request';

CREATE VIEW label_spans AS
SELECT repo, number, name AS label, started_at, ended_at, coalesce(ended_at, '9999-12-31T23:59:59Z') AS until,
       started_by, ended_by, inferred
FROM _spans
WHERE sort = 'label';

CREATE VIEW milestone_spans AS
SELECT repo, number, name AS milestone, started_at, ended_at, coalesce(ended_at, '9999-12-31T23:59:59Z') AS until,
       started_by, ended_by, inferred
FROM _spans
WHERE sort = 'milestone';

CREATE VIEW state_spans AS
SELECT repo, number, name AS state, started_at, ended_at, coalesce(ended_at, '9999-12-31T23:59:59Z') AS until,
       started_by, ended_by, inferred
FROM _spans
WHERE sort = 'state';
