package store

import (
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

func loadTombstones(s *session) ([]model.Tombstone, error) {
	return all(s, `
		SELECT coalesce(account, ''), coalesce(account_id, 0), coalesce(repo, ''), coalesce(repo_id, 0),
		       coalesce(number, 0), coalesce(anchor, '')
		FROM _tombstones`, nil, func(t *model.Tombstone) args {
		return args{&t.Account.Login, &t.Account.ID, &t.Repo.Name, &t.Repo.ID, &t.Number, &t.Anchor}
	})
}

// Forgotten reports whether a whole pull request was removed with forget. With number 0 it asks about the repository.
func (w *Writer) Forgotten(repo model.Repo, number int) bool {
	return slices.ContainsFunc(w.tombstones, func(t model.Tombstone) bool { return t.Anchor == "" && t.Covers(repo, number) })
}
