CREATE VIEW gaps AS
SELECT repo, number, reason, detail FROM _pull_gaps
UNION ALL
SELECT repo, number, iif(failure IS NULL, 'unread', 'failed'), coalesce(failure, 'waiting to be read: ' || cause)
FROM _due
UNION ALL
SELECT repo, number, iif(failure IS NULL, 'unread', 'attachment'),
       url || ', in ' || anchor || ': ' || coalesce(failure, 'waiting to be fetched')
FROM _attachments JOIN _uploads USING (address) WHERE sha256 IS NULL
UNION ALL
SELECT repo, number, 'code', failure FROM _heads WHERE failure IS NOT NULL
UNION ALL
SELECT DISTINCT repo, number, 'code', failure FROM _comparisons WHERE failure IS NOT NULL
UNION ALL
SELECT repo, NULL, reason, detail FROM _repo_gaps;

CREATE VIEW repos AS
SELECT repo, iif(id > 0, id, NULL) AS id, coalesce(former_names, '[]') AS former_names, synced_at, visibility,
       nullif(max(coalesce(synced_at, ''), coalesce((SELECT max(updated_at) FROM _pulls WHERE repo = r.repo), '')), '')
           AS data_until
FROM _repos AS r;

CREATE VIEW syncs AS
SELECT id, command, version, via, targets, started_at, finished_at, outcome, pulls, requests, units, error, seal
FROM _runs;

CREATE VIEW ledger AS
SELECT repo, number, run, action, nullif(lower(hex(digest)), '') AS digest, landed_at, verdict FROM _ledger;
