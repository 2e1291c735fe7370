-- What landed, and how well was it approved?
-- Everything that reached a branch, by that date: landings, and direct pushes, which have no number. The verdict is
-- approved if an independent insider's approval of that very change stood at the landing. It is self_approved if that
-- insider had a part in the change, outsiders_only if only others approved, unknown if the evidence is missing, and
-- changed_after_approval if the approvals were of other code.
SELECT *
FROM {{.Population}}
ORDER BY landed_at, repo, number, landed_sha;
