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
	return coversWhole(w.tombstones, repo, number)
}

func coversWhole(tombstones []model.Tombstone, repo model.Repo, number int) bool {
	return slices.ContainsFunc(tombstones, func(t model.Tombstone) bool { return t.Anchor == "" && t.Covers(repo, number) })
}

// addTombstone also removes what else the archive holds under that name.
func addTombstone(s *session, t model.Tombstone) error {
	err := s.exec(`INSERT INTO _tombstones VALUES (nullif(?, ''), nullif(?, 0), nullif(?, ''), nullif(?, 0), nullif(?, 0), nullif(?, ''))`,
		t.Account.Login, t.Account.ID, t.Repo.Name, t.Repo.ID, t.Number, t.Anchor)
	if err != nil || t.Repo.Name == "" || t.Anchor != "" {
		return err
	}
	if t.Number != 0 {
		return s.exec(`DELETE FROM _targets WHERE target = ?`, model.Ref{Repo: t.Repo.Name, Number: t.Number}.String())
	}
	for _, table := range append([]string{"_due"}, repoTables...) {
		if err := s.exec(`DELETE FROM `+table+` WHERE repo = ?`, t.Repo.Name); err != nil {
			return err
		}
	}
	return s.exec(`DELETE FROM _targets WHERE target = ?1 OR substr(target, 1, length(?1) + 1) = ?1 || '#' COLLATE NOCASE`, t.Repo.Name)
}
