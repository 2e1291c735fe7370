CREATE VIEW checks AS
SELECT repo, number, sha, name, app, state, started_at, completed_at, url, github_id, kind, workflow, replaced
FROM _checks;
