package removal

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/repos"
	"github.com/prarchive/prarchive/store/internal/rows"
	"github.com/prarchive/prarchive/store/model"
)

// NewPlan works out what a Request names. Forgetting something a second time is no error.
func NewPlan(c *db.Conn, r Request) (Plan, error) {
	earlier, err := Tombstones(c)
	if err != nil {
		return Plan{}, err
	}
	plan, err := r.resolve(c)
	if errors.Is(err, db.ErrNotFound) && slices.ContainsFunc(earlier, r.repeats) {
		return Plan{repeated: true}, nil
	}
	plan.Tombstones = slices.DeleteFunc(plan.Tombstones, func(t model.Tombstone) bool { return slices.Contains(earlier, t) })
	plan.repeated = len(plan.Tombstones) == 0
	return plan, err
}

// repeats reports whether an earlier tombstone explains why the archive does not have what r names.
func (r Request) repeats(t model.Tombstone) bool {
	if r.Account != "" {
		return strings.EqualFold(t.Account.Login, r.Account)
	}
	return t.Covers(model.Repo{Name: r.Repo}, r.Number) && (t.Anchor == "" || r.Item != "" && strings.HasSuffix(t.Anchor, r.Item))
}

func refsWhere(c *db.Conn, query string, params ...any) ([]model.Ref, error) {
	return db.All(c, query, params, func(r *model.Ref) db.Args { return db.Args{&r.Repo, &r.Number} })
}

func (r Request) resolve(c *db.Conn) (Plan, error) {
	if r.Account != "" {
		return planAccount(c, r.Account)
	}
	repo, err := repos.Require(c, r.Repo)
	if err != nil {
		return Plan{}, err
	}
	t := model.Tombstone{Repo: model.Repo{ID: repo.ID, Name: repo.Name}, Number: r.Number}
	if r.Number != 0 {
		stored, err := rows.Require(c, model.Ref{Repo: r.Repo, Number: r.Number})
		if err != nil {
			return Plan{}, err
		}
		if t.Anchor, err = findAnchor(stored.Record, r.Item); err != nil {
			return Plan{}, err
		}
	}
	// Other pull requests can hold a copy of its title, or of a commit's message.
	affected, err := refsWhere(c, `
		SELECT repo, number FROM _pulls WHERE repo = ?1 AND ?2 IN (0, number)
		UNION SELECT repo, number FROM _items
		WHERE kind = 'cross_referenced' AND substr(subject, 1, length(?1) + 1) = ?1 || '#' COLLATE NOCASE OR 'commit-' || subject = ?3`,
		repo.Name, r.Number, t.Anchor)
	return Plan{Tombstones: []model.Tombstone{t}, Affected: affected}, err
}

// findAnchor finds the one item that a user means. It gives "" if no item was named.
func findAnchor(r *model.Record, item string) (string, error) {
	if item == "" {
		return "", nil
	}
	if item == model.PullAnchor || strings.HasPrefix(item, "issue-") || strings.HasPrefix(item, "pullrequest-") {
		return model.PullAnchor, nil
	}
	var anchors []string
	for _, it := range r.Items {
		hash := it.Kind == model.Committed && len(item) >= 7 && strings.HasPrefix(it.Subject, item)
		// The files tab calls a review comment r123.
		if hash || it.Anchor == item || it.Anchor == "discussion_"+item || it.ID != 0 && strconv.FormatInt(it.ID, 10) == item {
			anchors = append(anchors, it.Anchor)
		}
	}
	switch len(anchors) {
	case 0:
		return "", fmt.Errorf("the item %q of %s is %w. Paste the link that its date leads to on GitHub, or give its github_id", item, r.Ref(), db.ErrNotFound)
	case 1:
		return anchors[0], nil
	}
	return "", fmt.Errorf("%q names several items of %s. Give one of %s", item, r.Ref(), strings.Join(anchors, ", "))
}

// planAccount finds an account by its login, also if GitHub has deleted it since. The titles of its pull requests get
// tombstones of their own, because cross-references elsewhere hold copies of them.
func planAccount(c *db.Conn, login string) (Plan, error) {
	accounts, err := db.All(c, `
		SELECT actor, coalesce(actor_id, 0) FROM _items WHERE actor = ?1
		UNION SELECT author, coalesce(author_id, 0) FROM _pulls WHERE author = ?1
		UNION SELECT former_actor ->> 'login', coalesce(former_actor ->> 'id', 0) FROM _items WHERE former_actor ->> 'login' = ?1 COLLATE NOCASE
		UNION SELECT former_author ->> 'login', coalesce(former_author ->> 'id', 0) FROM _pulls WHERE former_author ->> 'login' = ?1 COLLATE NOCASE
		ORDER BY 2 DESC`, db.Args{login}, func(a *model.Account) db.Args { return db.Args{&a.Login, &a.ID} })
	if err != nil {
		return Plan{}, err
	}
	if len(accounts) == 0 {
		return Plan{}, fmt.Errorf("the account %s is %w. Check the spelling; an app's login ends in [bot]", login, db.ErrNotFound)
	}
	account := accounts[0]
	opened, err := db.All(c, `
		SELECT r.id, repo, number, ?3 FROM _pulls JOIN _repos AS r USING (repo)
		WHERE coalesce(author, former_author ->> 'login') = ?1 COLLATE NOCASE OR coalesce(author_id, former_author ->> 'id') = ?2`,
		db.Args{login, account.ID, model.TitleAnchor}, func(t *model.Tombstone) db.Args {
			return db.Args{&t.Repo.ID, &t.Repo.Name, &t.Number, &t.Anchor}
		})
	if err != nil {
		return Plan{}, err
	}
	affected, err := refsWhere(c, `
		SELECT repo, number FROM _pulls
		WHERE coalesce(author, former_author ->> 'login') = ?1 COLLATE NOCASE OR coalesce(author_id, former_author ->> 'id') = ?2
		UNION SELECT repo, number FROM _items
		WHERE coalesce(actor, former_actor ->> 'login') = ?1 COLLATE NOCASE OR coalesce(actor_id, former_actor ->> 'id') = ?2
		   OR kind = 'cross_referenced' AND lower(subject) IN (
			SELECT lower(repo) || '#' || number FROM _pulls WHERE coalesce(author, former_author ->> 'login') = ?1 COLLATE NOCASE)`,
		login, account.ID)
	return Plan{Tombstones: append([]model.Tombstone{{Account: account}}, opened...), Affected: affected}, err
}
