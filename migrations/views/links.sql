-- Words can name a pull request too, and that is no issue.
CREATE VIEW pr_closing_issues AS
SELECT repo, number, issue_repo, issue_number, how FROM _closes AS c
WHERE how = 'linked' OR NOT EXISTS (SELECT 1 FROM _pulls WHERE repo = c.issue_repo AND number = c.issue_number);

CREATE VIEW issues AS
SELECT issue_repo, issue_number, title, body, iif(author_gone, NULL, author) COLLATE NOCASE AS author, state,
       created_at, closed_at, coalesce(labels, '[]') AS labels, gone_at,
       iif(author_gone, NULL, author_id) AS author_id, iif(author_gone, NULL, author_type) AS author_type
FROM _issues AS i
WHERE id = (
    SELECT id FROM _issues JOIN _closes USING (repo, number, issue_repo, issue_number)
    WHERE issue_repo = i.issue_repo AND issue_number = i.issue_number AND NOT earlier
    ORDER BY updated_at DESC, gone_at DESC, repo, number LIMIT 1);

CREATE VIEW issue_revisions AS
SELECT repo, number, issue_repo, issue_number, title, body, updated_at FROM _issues WHERE earlier;

CREATE VIEW backports AS
SELECT repo, number, original_repo, original_number, branch, landed, evidence, sha, occurred_at,
       coalesce((SELECT released_in FROM _shipped WHERE repo = b.repo AND number = b.number),
                (SELECT released_in FROM _commits WHERE repo = b.repo AND sha = b.sha)) AS released_in,
       EXISTS (SELECT 1 FROM _reverts WHERE reverted_repo = b.repo AND reverted_number = b.number AND standing)
           OR number IS NULL AND EXISTS (SELECT 1 FROM _reverts WHERE reverted_sha = b.sha AND landed) AS reverted
FROM _backports AS b;
