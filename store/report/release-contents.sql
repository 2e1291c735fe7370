-- What is in each release?
-- Each pull request under the earliest tag that holds it, by the date of that tag. It needs sync --git.
-- With --format markdown it gives release notes.
SELECT repo, released_in, substr(released_at, 1, 10) AS released, number, author,
       landed_verdict AS verdict, reverted, title
FROM prs AS p
WHERE {{.Chosen}} AND {{.During "released_at"}}
ORDER BY released_at DESC, repo, released_in, landed_at, number;
