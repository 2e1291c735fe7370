-- Where does the time go?
-- The mean hours of what landed, by that date: in draft, waiting for the first review, in review, approved from the last
-- approval until the code changes, in the merge queue, and on to a release. They are means so that they add up. What is
-- not released counts up to where the data ends.
WITH ends AS MATERIALIZED (
    SELECT repo, data_until FROM repos AS r WHERE EXISTS (SELECT 1 FROM branch_commits WHERE repo = r.repo)
), timed AS (
    SELECT {{.Group "landed_at"}} AS part, draft_hours, waiting_hours, review_hours, approved_hours, queue_hours,
           max(unixepoch(coalesce(released_at, data_until)) - unixepoch(landed_at), 0) / 3600.0 AS release_hours,
           max(unixepoch(landed_at) - unixepoch(created_at), 0) / 3600.0 AS hours
    FROM prs JOIN pr_waits USING (repo, number){{.GroupJoin}} LEFT JOIN ends USING (repo)
    WHERE {{.Chosen}} AND {{.During "landed_at"}} AND waiting_hours IS NOT NULL
)
SELECT part AS {{.GroupName}}, count(*) AS landed, round(sum(draft_hours) / count(*), 1) AS draft_hours,
       round(avg(waiting_hours), 1) AS waiting_hours, round(avg(review_hours), 1) AS review_hours,
       round(avg(approved_hours), 1) AS approved_hours, round(sum(queue_hours) / count(*), 1) AS queue_hours,
       round(sum(release_hours) / count(*), 1) AS release_hours,
       round(avg(hours + coalesce(release_hours, 0)), 1) AS total_hours
FROM timed
GROUP BY 1
ORDER BY 1;
