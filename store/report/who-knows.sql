-- Who knows each part of the code, and where is that one person?
-- The people who wrote or approved what landed in each folder, two levels deep, by the date of landing. Bots are left
-- out. For a recent period it tells who knows it now.
WITH landed AS MATERIALIZED (
    SELECT {{.Group "landed_at"}} AS part, repo, number, iif(author_is_bot, NULL, author) AS author
    FROM prs{{.GroupJoin}}
    WHERE {{.Chosen}} AND {{.During "landed_at"}}
), files AS (
    SELECT part, repo, number, path FROM landed CROSS JOIN patches USING (repo, number)
    UNION ALL
    SELECT part, repo, number, path FROM landed AS l CROSS JOIN pr_files USING (repo, number)
    WHERE NOT EXISTS (SELECT 1 FROM patches WHERE repo = l.repo AND number = l.number)
), touched AS MATERIALIZED (
    SELECT DISTINCT part, repo, number,
           coalesce(nullif(substr(path, 1, top + instr(substr(path, top + 1), '/')), ''), './') AS folder
    FROM (SELECT *, instr(path, '/') AS top FROM files)
), roles AS MATERIALIZED (
    SELECT repo, number, author AS person, 1 AS wrote FROM landed WHERE author IS NOT NULL
    UNION
    SELECT repo, number, approver, 0 FROM landed CROSS JOIN approvals USING (repo, number)
    WHERE approver IS NOT NULL AND bearing <> 'absent'
), known AS (
    SELECT part, repo, folder, person, count(*) AS changes, sum(wrote) AS wrote,
           row_number() OVER (PARTITION BY part, repo, folder ORDER BY count(*) DESC, person) AS place
    FROM touched JOIN roles USING (repo, number)
    GROUP BY part, repo, folder, person
    ORDER BY place
), totals AS (
    SELECT part AS whose, repo, folder, count(*) AS landed FROM touched GROUP BY part, repo, folder
)
SELECT {{.GroupColumn}}repo, folder, landed, count(*) AS people, sum(wrote > 0) AS authors,
       group_concat(person || ' (' || changes || ')', ', ') FILTER (WHERE place <= 3) AS best_known_to,
       round(100.0 * max(wrote) / landed) AS top_author_percent, count(*) = 1 AS one_person
FROM known JOIN totals USING (repo, folder)
WHERE part IS whose
GROUP BY part, repo, folder
ORDER BY part, one_person DESC, landed DESC, repo, folder;
