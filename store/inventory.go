package store

import (
	"context"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/removal"
	"github.com/prarchive/prarchive/store/internal/repos"
	"github.com/prarchive/prarchive/store/internal/rows"
	"github.com/prarchive/prarchive/store/model"
)

// Inventory is what an archive has of one repository, in enough detail to compare it with GitHub.
type Inventory struct {
	Repo       model.Repo
	Marks      model.Marks
	Pulls      []Holding // by number
	Due        []int     // the numbers that a sync has still to read
	Tombstones []model.Tombstone
}

// Holding is one pull request of an Inventory.
type Holding struct {
	Number      int
	Gone        bool
	Fingerprint string
	// Items counts all its items and review comments, and Written how many there were when it was last written.
	Items, Written int
	Timeline       int // how many of the items are rows of the timeline
	Files          int
}

// Forgotten reports whether a pull request was removed with Forget.
func (i *Inventory) Forgotten(number int) bool {
	return removal.CoversWhole(i.Tombstones, i.Repo, number)
}

// Inventory lists what the archive has of a repository, which may be given by a former name.
func (a *Archive) Inventory(ctx context.Context, name string) (*Inventory, error) {
	return read(ctx, a, func(c *db.Conn) (*Inventory, error) {
		repo, err := repos.Require(c, name)
		if err != nil {
			return nil, err
		}
		row, err := repos.ByID(c, repo.ID)
		if err != nil {
			return nil, err
		}
		i := &Inventory{Repo: repo, Marks: row.Marks}
		if i.Tombstones, err = removal.InForce(c); err != nil {
			return nil, err
		}
		if i.Due, err = db.All(c, `SELECT number FROM _due WHERE repo = ? ORDER BY number`, db.Args{repo.Name}, db.One[int]); err != nil {
			return nil, err
		}
		i.Pulls, err = db.All(c, `
			SELECT p.number, p.gone_ms IS NOT NULL, coalesce(fingerprint, ''), count(i.id), coalesce(item_count, 0),
			       count(i.id) FILTER (WHERE i.gone_ms IS NULL AND kind <> 'review_comment'), coalesce(changed_files, 0)
			FROM _pulls AS p LEFT JOIN _items AS i USING (repo, number)
			WHERE p.repo = ? GROUP BY p.number ORDER BY p.number`, db.Args{repo.Name}, func(h *Holding) db.Args {
			return db.Args{&h.Number, &h.Gone, &h.Fingerprint, &h.Items, &h.Written, &h.Timeline, &h.Files}
		})
		return i, err
	})
}

// Record gives all that the archive has of a pull request.
func (a *Archive) Record(ctx context.Context, ref model.Ref) (*model.Record, error) {
	return read(ctx, a, func(c *db.Conn) (*model.Record, error) {
		stored, err := rows.Require(c, ref)
		return stored.Record, err
	})
}
