package forget

import (
	"slices"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// Tombstones lists all that the archive was told to forget.
func Tombstones(c *db.Conn) ([]model.Tombstone, error) {
	return db.All(c, `SELECT account, account_id, repo, repo_id, number, anchor FROM _tombstones`,
		nil, tombstoneColumns)
}

func tombstoneColumns(t *model.Tombstone) db.Args {
	return db.Args{
		db.Optional(&t.Account.Login), db.Optional(&t.Account.ID), db.Optional(&t.Repo.Name), db.Optional(&t.Repo.ID),
		db.Optional(&t.Number), db.Optional(&t.Anchor),
	}
}

// InForce gives the tombstones to apply to new data, which can name a repository by any name that it has had.
func InForce(c *db.Conn) (*model.Tombstones, error) {
	stored, err := Tombstones(c)
	if err != nil {
		return nil, err
	}
	all, err := underEveryName(c, stored)
	return model.NewTombstones(all...), err
}

// Put stores a tombstone.
func Put(c *db.Conn, t model.Tombstone) error {
	return c.Exec(`INSERT INTO _tombstones VALUES (?, ?, ?, ?, ?, ?)`, tombstoneColumns(&t)...)
}

// Within gives those of an archive's tombstones that are about some repositories.
// An account's is narrowed to each of them.
func Within(c *db.Conn, chosen []rows.Repo, wanted func(repo string) bool) (within []model.Tombstone, err error) {
	stored, err := Tombstones(c)
	ids := map[int64]bool{}
	for _, r := range chosen {
		ids[r.ID] = true
	}
	// A repository that is forgotten whole has only its tombstones to say which names it had.
	for _, t := range stored {
		ids[t.Repo.ID] = ids[t.Repo.ID] || t.Repo.Name != "" && t.Number == 0 && wanted(t.Repo.Name)
	}
	for _, t := range stored {
		if t.Repo.Name != "" && ids[t.Repo.ID] {
			within = append(within, t)
		}
		for i := 0; t.Repo.Name == "" && i < len(chosen); i++ {
			within = append(within, model.Tombstone{
				Account: t.Account, Repo: model.Repo{ID: chosen[i].ID, Name: chosen[i].Name},
			})
		}
	}
	return within, err
}

// underEveryName repeats each tombstone for every name that stands for its repository.
func underEveryName(c *db.Conn, tombstones []model.Tombstone) (all []model.Tombstone, err error) {
	names := map[model.Repo][]string{}
	for _, t := range tombstones {
		repo := t.Repo
		if names[repo] == nil {
			if names[repo], err = namesOf(c, repo); err != nil {
				return nil, err
			}
		}
		for _, t.Repo.Name = range names[repo] {
			all = append(all, t)
		}
	}
	return all, nil
}

// namesOf leaves out a name that another repository has now. If none is left it gives "", so that only the id matches.
func namesOf(c *db.Conn, repo model.Repo) ([]string, error) {
	if repo.ID <= 0 {
		return []string{repo.Name}, nil
	}
	names, err := db.All(c, `
		SELECT name FROM (
			SELECT ?2 AS name UNION SELECT repo FROM _repos WHERE id = ?1
			UNION SELECT value FROM _repos AS r, json_each(former_names) WHERE r.id = ?1)
		WHERE NOT EXISTS (SELECT 1 FROM _repos WHERE repo = name AND id > 0 AND id <> ?1)`,
		db.Args{repo.ID, repo.Name}, db.One[string])
	if len(names) == 0 {
		return []string{""}, err
	}
	return names, err
}

// notStored gives those of some tombstones that the archive does not have yet.
func notStored(c *db.Conn, tombstones []model.Tombstone) ([]model.Tombstone, error) {
	stored, err := Tombstones(c)
	have := map[model.Tombstone]bool{}
	for _, t := range stored {
		have[t] = true
	}
	return slices.DeleteFunc(slices.Clone(tombstones), func(t model.Tombstone) bool {
		had := have[t]
		have[t] = true
		return had
	}), err
}

// dropTargets removes what would make a sync ask again for a whole pull request or repository that is forgotten.
func dropTargets(c *db.Conn, t model.Tombstone) error {
	switch {
	case t.Repo.Name == "" || !t.Whole():
		return nil
	case t.Number != 0:
		if err := c.Exec(`DELETE FROM _due WHERE repo = ? AND number = ?`, t.Repo.Name, t.Number); err != nil {
			return err
		}
		return c.Exec(`DELETE FROM _targets WHERE target = ?`, model.Ref{Repo: t.Repo.Name, Number: t.Number}.String())
	}

	for _, table := range append([]string{"_due"}, dataset.TablesOf(dataset.OfRepo)...) {
		if err := c.Exec(`DELETE FROM `+table+` WHERE repo = ?`, t.Repo.Name); err != nil {
			return err
		}
	}
	return c.Exec(`
		DELETE FROM _targets WHERE target = ?1 OR substr(target, 1, length(?1) + 1) = ?1 || '#' COLLATE NOCASE`,
		t.Repo.Name)
}
