-- What landed with no approval from an independent insider?
-- Reviews, ACKs, commands such as /lgtm and the project's own rules all count, as they stood at the landing. A bot's or
-- the author's never do. With the verdict outsiders_only, others had approved it. With self_approved, the approver had
-- a part in the change. With unknown, the evidence is missing. Direct pushes are in direct-pushes.
SELECT repo, number, substr(landed_at, 1, 10) AS merged, author, landed_by AS merged_by, self_merged, change_requests,
       bot_approvals, has_gaps, title,
       verdict, approved_by
FROM {{.Landings}}
ORDER BY landed_at DESC, repo, number;
