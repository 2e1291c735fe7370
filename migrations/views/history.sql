CREATE VIEW revisions AS
SELECT repo, number, kind, github_id, subject, body, occurred_at, editor, editor_id, editor_type,
       CASE WHEN NOT title_only THEN coalesce(
           (SELECT min(occurred_at) FROM _revisions
            WHERE repo = r.repo AND number = r.number AND anchor = r.anchor AND occurred_at > r.occurred_at
                AND NOT title_only),
           (SELECT edited_at FROM _items
               WHERE repo = r.repo AND number = r.number AND anchor = r.anchor AND edited_at IS NOT NULL),
           (SELECT edited_at FROM _pulls WHERE repo = r.repo AND number = r.number AND r.anchor = 'description')) END
               AS replaced_at
FROM _revisions AS r;

CREATE VIEW vanished AS
SELECT repo, number, nullif(seq, 0) AS seq, repo_id || '/' || number || '/' || anchor AS key, kind, github_id,
       occurred_at,
       actor, actor_id, actor_type, coalesce(subject, path) AS subject, body, coalesce(detail, '{}') AS detail, sources,
       strftime('%Y-%m-%dT%H:%M:%SZ', gone_ms / 1000, 'unixepoch') AS gone_at
FROM _items
WHERE gone_ms IS NOT NULL;
