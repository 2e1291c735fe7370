CREATE VIEW approvals AS
SELECT repo, number, approver, how, sha, occurred_at, withdrawn_at, association, insider,
       github_id, approver_id, approver_type, bearing,
       iif(anchor LIKE 'pullrequestreview-%', 'reviewed', 'commented') AS kind, why, part
FROM _approvals;

CREATE VIEW merges AS
SELECT repo, number, title, author, author_id, author_type, merged_by, merged_at, base_ref, head_sha, merge_sha,
       approvals, approvers, bot_approvals, approved_head, change_requests, unresolved_threads,
       self_merged, pushed_after_approval, approver_committed,
       EXISTS (SELECT 1 FROM _pull_gaps WHERE repo = p.repo AND number = p.number)
           OR EXISTS (SELECT 1 FROM _due WHERE repo = p.repo AND number = p.number)
           OR EXISTS (SELECT 1 FROM _heads WHERE repo = p.repo AND number = p.number AND failure IS NOT NULL)
           OR EXISTS (SELECT 1 FROM _comparisons WHERE repo = p.repo AND number = p.number AND failure IS NOT NULL)
           OR EXISTS (SELECT 1 FROM _attachments CROSS JOIN _uploads USING (address)
               WHERE repo = p.repo AND number = p.number AND sha256 IS NULL) AS has_gaps,
       landed_at, landed_sha, landed_how, landed_verdict AS verdict, checks_at_merge, checks_not_passed, landed_by,
       (SELECT group_concat(DISTINCT coalesce(approver, 'ghost')) FROM _approvals
        WHERE repo = p.repo AND number = p.number AND bearing = 'covers') AS approved_by,
       required_approvals, rules_met, rules_missed
FROM _pulls AS p
WHERE landed_how IS NOT NULL;

CREATE VIEW turns AS
SELECT repo, number, who AS waiting_on, reason, since AS started_at FROM _turns AS t
WHERE approver IS NULL AND NOT otherwise OR iif(otherwise, 0, t.rowid) = (
    SELECT coalesce(min(o.rowid), 0) FROM _turns AS o
    WHERE o.repo = t.repo AND o.number = t.number AND EXISTS (
        SELECT 1 FROM approvals
        WHERE repo = t.repo AND number = t.number AND coalesce(approver, 'ghost') = o.approver AND insider));

CREATE VIEW pr_owners AS
SELECT repo, number, owner FROM _owners;

CREATE VIEW teams AS
SELECT team, member FROM _teams;
