package removal

import (
	"slices"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/schema"
	"github.com/prarchive/prarchive/store/model"
)

// Tombstones lists all that the archive was told to forget.
func Tombstones(c *db.Conn) ([]model.Tombstone, error) {
	return db.All(c, `SELECT account, account_id, repo, repo_id, number, anchor FROM _tombstones`, nil, tombstoneColumns)
}

func tombstoneColumns(t *model.Tombstone) db.Args {
	return db.Args{
		db.Optional(&t.Account.Login), db.Optional(&t.Account.ID), db.Optional(&t.Repo.Name), db.Optional(&t.Repo.ID),
		db.Optional(&t.Number), db.Optional(&t.Anchor),
	}
}

// CoversWhole reports whether a whole pull request was forgotten. With the number 0 it asks about the whole repository.
func CoversWhole(tombstones []model.Tombstone, repo model.Repo, number int) bool {
	return slices.ContainsFunc(tombstones, func(t model.Tombstone) bool { return t.Anchor == "" && t.Covers(repo, number) })
}

// addTombstone stores a tombstone. For a whole pull request or repository it also removes the target,
// so that a sync does not ask for it again.
func addTombstone(c *db.Conn, t model.Tombstone) error {
	if err := c.Exec(`INSERT INTO _tombstones VALUES (?, ?, ?, ?, ?, ?)`, tombstoneColumns(&t)...); err != nil {
		return err
	}
	switch {
	case t.Repo.Name == "" || t.Anchor != "":
		return nil
	case t.Number != 0:
		return c.Exec(`DELETE FROM _targets WHERE target = ?`, model.Ref{Repo: t.Repo.Name, Number: t.Number}.String())
	}
	for _, table := range append([]string{"_due"}, schema.RepoTables...) {
		if err := c.Exec(`DELETE FROM `+table+` WHERE repo = ?`, t.Repo.Name); err != nil {
			return err
		}
	}
	return c.Exec(`DELETE FROM _targets WHERE target = ?1 OR substr(target, 1, length(?1) + 1) = ?1 || '#' COLLATE NOCASE`, t.Repo.Name)
}
