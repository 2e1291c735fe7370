package store

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// This file works out what a Removal names.

func (r Removal) plan(s *session) (removalPlan, error) {
	earlier, err := loadTombstones(s)
	if err != nil {
		return removalPlan{}, err
	}
	plan, err := r.resolve(s)
	if errors.Is(err, ErrNotFound) && slices.ContainsFunc(earlier, r.repeats) {
		return removalPlan{repeated: true}, nil
	}
	plan.tombstones = slices.DeleteFunc(plan.tombstones, func(t model.Tombstone) bool { return slices.Contains(earlier, t) })
	plan.repeated = len(plan.tombstones) == 0
	return plan, err
}

func (r Removal) repeats(t model.Tombstone) bool {
	if r.Account != "" {
		return strings.EqualFold(t.Account.Login, r.Account)
	}
	return t.Covers(model.Repo{Name: r.Repo}, r.Number) && (t.Anchor == "" || r.Item != "" && strings.HasSuffix(t.Anchor, r.Item))
}

func refsWhere(s *session, query string, params ...any) ([]model.Ref, error) {
	return all(s, query, params, func(r *model.Ref) args { return args{&r.Repo, &r.Number} })
}

func (r Removal) resolve(s *session) (removalPlan, error) {
	if r.Account != "" {
		return planAccount(s, r.Account)
	}
	repo, err := requireRepo(s, r.Repo)
	if err != nil {
		return removalPlan{}, err
	}
	t := model.Tombstone{Repo: model.Repo{ID: repo.ID, Name: repo.Name}, Number: r.Number}
	if r.Number != 0 {
		h, err := loadNamed(s, model.Ref{Repo: r.Repo, Number: r.Number})
		if err == nil && r.Item != "" {
			t.Anchor, err = findAnchor(h.record, r.Item)
		}
		if err != nil {
			return removalPlan{}, err
		}
	}
	// Other pull requests can hold a copy of its title, or of a commit's message.
	affected, err := refsWhere(s, `
		SELECT repo, number FROM _pulls WHERE repo = ?1 AND ?2 IN (0, number)
		UNION SELECT repo, number FROM _items
		WHERE kind = 'cross_referenced' AND substr(subject, 1, length(?1) + 1) = ?1 || '#' COLLATE NOCASE OR 'commit-' || subject = ?3`,
		repo.Name, r.Number, t.Anchor)
	return removalPlan{tombstones: []model.Tombstone{t}, affected: affected}, err
}

func findAnchor(r *model.Record, item string) (string, error) {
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
		return "", fmt.Errorf("the item %q of %s is %w. Paste the link that its date leads to on GitHub, or give its github_id", item, r.Ref(), ErrNotFound)
	case 1:
		return anchors[0], nil
	}
	return "", fmt.Errorf("%q names several items of %s. Give one of %s", item, r.Ref(), strings.Join(anchors, ", "))
}

func planAccount(s *session, login string) (removalPlan, error) {
	accounts, err := all(s, `
		SELECT actor, coalesce(actor_id, 0) FROM _items WHERE actor = ?1
		UNION SELECT author, coalesce(author_id, 0) FROM _pulls WHERE author = ?1
		UNION SELECT former_actor ->> 'login', coalesce(former_actor ->> 'id', 0) FROM _items WHERE former_actor ->> 'login' = ?1 COLLATE NOCASE
		UNION SELECT former_author ->> 'login', coalesce(former_author ->> 'id', 0) FROM _pulls WHERE former_author ->> 'login' = ?1 COLLATE NOCASE
		ORDER BY 2 DESC`, args{login}, func(a *model.Account) args { return args{&a.Login, &a.ID} })
	if err == nil && len(accounts) == 0 {
		err = fmt.Errorf("the account %s is %w. Check the spelling; an app's login ends in [bot]", login, ErrNotFound)
	}
	if err != nil {
		return removalPlan{}, err
	}
	account := accounts[0]
	opened, err := all(s, `
		SELECT r.id, repo, number, ?3 FROM _pulls JOIN _repos AS r USING (repo)
		WHERE coalesce(author, former_author ->> 'login') = ?1 COLLATE NOCASE OR coalesce(author_id, former_author ->> 'id') = ?2`,
		args{login, account.ID, model.TitleAnchor}, func(t *model.Tombstone) args {
			return args{&t.Repo.ID, &t.Repo.Name, &t.Number, &t.Anchor}
		})
	if err != nil {
		return removalPlan{}, err
	}
	affected, err := refsWhere(s, `
		SELECT repo, number FROM _pulls
		WHERE coalesce(author, former_author ->> 'login') = ?1 COLLATE NOCASE OR coalesce(author_id, former_author ->> 'id') = ?2
		UNION SELECT repo, number FROM _items
		WHERE coalesce(actor, former_actor ->> 'login') = ?1 COLLATE NOCASE OR coalesce(actor_id, former_actor ->> 'id') = ?2
		   OR kind = 'cross_referenced' AND lower(subject) IN (
			SELECT lower(repo) || '#' || number FROM _pulls WHERE coalesce(author, former_author ->> 'login') = ?1 COLLATE NOCASE)`,
		login, account.ID)
	return removalPlan{tombstones: append([]model.Tombstone{{Account: account}}, opened...), affected: affected}, err
}
