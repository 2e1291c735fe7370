package read

import (
	"cmp"
	"errors"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Identities gives the archive's secret for making pseudonyms, and every account that it knows of.
// An account comes once for each login that it has had. Its ID is 0 where that is not known.
func (x *Extract) Identities() (key string, accounts []model.Account, err error) {
	if key, err = x.conn.Setting("pseudonym key"); err != nil || key == "" {
		return "", nil, cmp.Or(err, errors.New("the archive has lost its key for pseudonyms. Give one with --key-file"))
	}
	accounts, err = db.All(x.conn, `
		WITH known (login, id) AS (
			SELECT actor, actor_id FROM _items UNION SELECT committer, committer_id FROM _items
			UNION SELECT former_actor ->> 'login', former_actor ->> 'id' FROM _items WHERE former_actor IS NOT NULL
			UNION SELECT subject, target_id FROM _items WHERE kind IN ('assigned', 'unassigned', 'review_requested', 'review_request_removed')
			UNION SELECT author, author_id FROM _pulls UNION SELECT merged_by, merged_by_id FROM _pulls
			UNION SELECT former_author ->> 'login', former_author ->> 'id' FROM _pulls
			UNION SELECT substr(head_repo, 1, instr(head_repo, '/') - 1), NULL FROM _pulls
			      WHERE substr(head_repo, 1, instr(head_repo, '/')) NOT IN (SELECT substr(repo, 1, instr(repo, '/')) FROM _repos)
			UNION SELECT assignee, assignee_id FROM pr_assignees UNION SELECT reviewer, reviewer_id FROM pr_review_requests
			UNION SELECT editor, editor_id FROM _revisions UNION SELECT app, NULL FROM _checks WHERE kind = 'status'
			UNION SELECT member, NULL FROM _teams)
		SELECT login, coalesce(id, 0) FROM known WHERE login <> '' ORDER BY 2, 1`,
		nil, func(a *model.Account) db.Args { return db.Args{&a.Login, &a.ID} })
	return key, accounts, err
}
