-- What landed, and how well was it approved?
-- Everything that landed, by that date. The verdict is approved if an insider's approval of that very change stood at
-- the landing. It is outsiders_only if only others' did, changed_after_approval if the approvals were of other code,
-- and unknown if a gap could hide one.
SELECT repo, number, landed_at, landed_how, landed_sha, base_ref, author, landed_by, verdict, approved_by,
       checks_at_merge, has_gaps, title
FROM {{.Landings}}
ORDER BY landed_at, repo, number;
