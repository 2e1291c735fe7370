CREATE VIEW reverts AS
SELECT repo, number, sha, reverted_repo, reverted_number, landed, partial, evidence, occurred_at, standing,
       reverted_sha, extent
FROM _reverts;

CREATE VIEW pr_metrics AS
SELECT repo, number, state, author, author_id, author_type, author_is_bot,
       created_at, ready_at, first_response_at, first_review_at, first_approval_at, merged_at, closed_at,
       max(unixepoch(first_response_at) - unixepoch(ready_at), 0) / 3600.0 AS hours_to_first_response,
       max(unixepoch(first_review_at) - unixepoch(ready_at), 0) / 3600.0 AS hours_to_first_review,
       max(unixepoch(first_approval_at) - unixepoch(ready_at), 0) / 3600.0 AS hours_to_approval,
       max(unixepoch(merged_at) - unixepoch(coalesce(ready_at, created_at)), 0) / 3600.0 AS hours_to_merge,
       draft_seconds / 3600.0 AS hours_in_draft, queue_seconds / 3600.0 AS hours_in_queue,
       review_rounds, force_pushes, force_pushed_after_approval, commits, human_comments, bot_comments,
       additions, deletions, additions + deletions AS lines_changed, changed_files,
       approved_at, landed_at,
       max(unixepoch(approved_at) - unixepoch(ready_at), 0) / 3600.0 AS hours_to_approved,
       max(unixepoch(landed_at) - unixepoch(coalesce(ready_at, created_at)), 0) / 3600.0 AS hours_to_land,
       work_to_first_response / 3600.0 AS working_hours_to_first_response,
       work_to_first_review / 3600.0 AS working_hours_to_first_review,
       work_to_approved / 3600.0 AS working_hours_to_approved, work_to_land / 3600.0 AS working_hours_to_land,
       reviewed_at, max(unixepoch(reviewed_at) - unixepoch(ready_at), 0) / 3600.0 AS hours_to_reviewed,
       work_to_reviewed / 3600.0 AS working_hours_to_reviewed,
       late_force_pushes, answered, last_approval_at, formal_review_rounds, active_at, nacked_by
FROM _pulls;

CREATE VIEW pr_waits AS
SELECT repo, number, wait_for_response / 3600.0 AS hours_to_first_response, wait_for_review / 3600.0 AS hours_to_reviewed,
       wait_for_last_approval / 3600.0 AS hours_to_last_approval, wait_for_landing / 3600.0 AS hours_to_land,
       work_wait_for_response / 3600.0 AS working_hours_to_first_response,
       work_wait_for_review / 3600.0 AS working_hours_to_reviewed,
       work_wait_for_last_approval / 3600.0 AS working_hours_to_last_approval,
       work_wait_for_landing / 3600.0 AS working_hours_to_land,
       phase_draft / 3600.0 AS draft_hours, phase_waiting / 3600.0 AS waiting_hours, phase_review / 3600.0 AS review_hours,
       phase_approved / 3600.0 AS approved_hours, phase_queue / 3600.0 AS queue_hours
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
