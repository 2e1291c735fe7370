-- How much of what lands is approved?
-- The verdicts of the pull requests in the report audit, counted by the date of landing.
SELECT {{.Group "landed_at"}} AS {{.GroupName}}, count(*) AS landed, sum(verdict = 'approved') AS approved,
       sum(verdict = 'outsiders_only') AS outsiders_only,
       sum(verdict = 'changed_after_approval') AS changed_after_approval,
       sum(verdict = 'unapproved') AS unapproved, sum(verdict = 'unknown') AS unknown,
       sum(verdict = 'self_approved') AS self_approved
FROM (SELECT repo, number, landed_at, verdict FROM {{.Landings}} LIMIT -1){{.GroupJoin}}
GROUP BY 1
ORDER BY 1;
