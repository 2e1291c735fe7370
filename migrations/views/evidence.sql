CREATE VIEW checks AS
SELECT repo, number, sha, name, app, state, started_at, completed_at, url, github_id, kind, workflow, replaced, event, suite_id
FROM _checks;

CREATE VIEW attachments AS
SELECT repo, number, url, kind, github_id,
       (SELECT content_type FROM _uploads WHERE address = a.address) AS content_type,
       (SELECT coalesce(size, 0) FROM _uploads WHERE address = a.address AND sha256 IS NOT NULL) AS size,
       (SELECT sha256 FROM _uploads WHERE address = a.address) AS sha256
FROM _attachments AS a
WHERE EXISTS (SELECT 1 FROM _uploads WHERE address = a.address);

CREATE VIEW attachment_contents AS
SELECT sha256, content FROM _contents;
