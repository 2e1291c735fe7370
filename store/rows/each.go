package rows

import (
	"context"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// All lists the pull requests of some repositories in order, or with none those of all.
func All(c *db.Conn, repos ...string) ([]model.Ref, error) {
	return db.All(c, `
		SELECT repo, number FROM _pulls WHERE ?1 IS NULL OR repo IN (SELECT value FROM json_each(?1))
		ORDER BY repo, number`,
		db.Args{db.JSON(&repos)}, db.RefPlaces)
}

// Each loads pull requests, one at a time. Progress may be nil.
func Each(
	ctx context.Context, c *db.Conn, refs []model.Ref, progress func(done, total int), visit func(Stored) error,
) error {
	for i, ref := range refs {
		stored, err := Require(c, ref)
		if err != nil {
			return err
		}
		if err := visit(stored); err != nil {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if progress != nil {
			progress(i+1, len(refs))
		}
	}
	return nil
}
