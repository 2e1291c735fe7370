-- How much is done by bots, and how much by people?
-- Pull requests and the texts on them, by the date on which the pull request was opened.
SELECT {{.Group "created_at"}} AS {{.GroupName}},
       sum(NOT author_is_bot) AS opened_by_people, sum(author_is_bot) AS opened_by_bots,
       sum(human_comments) AS comments_by_people, sum(bot_comments) AS comments_by_bots
FROM pr_metrics{{.GroupJoin}}
WHERE {{.Chosen}} AND {{.During "created_at"}}
GROUP BY 1
ORDER BY 1;
