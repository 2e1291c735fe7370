-- How much is done by bots, and how much by people?
-- Pull requests and the texts on them, by the month in which the pull request was opened.
SELECT substr(created_at, 1, 7) AS month,
       sum(NOT author_is_bot) AS opened_by_people, sum(author_is_bot) AS opened_by_bots,
       sum(human_comments) AS comments_by_people, sum(bot_comments) AS comments_by_bots
FROM pr_metrics
WHERE repo = :repo AND created_at BETWEEN :since AND :until
GROUP BY month
ORDER BY month;
