package store

import (
	"context"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/index"
	"github.com/prarchive/prarchive/store/internal/rows"
	"github.com/prarchive/prarchive/store/internal/uploads"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
)

// Story gives one pull request as it stood at a moment, or as it stands if at is "". A former name of the repository
// works too.
func (a *Archive) Story(ctx context.Context, ref model.Ref, at model.Time) (*story.Story, error) {
	return read(ctx, a, func(c *db.Conn) (*story.Story, error) {
		stored, err := rows.Require(c, ref)
		if err != nil {
			return nil, err
		}
		return storyOf(c, stored.Record, at)
	})
}

func storyOf(c *db.Conn, r *model.Record, at model.Time) (*story.Story, error) {
	chain, err := index.RevertChain(c, r.Ref())
	if err != nil {
		return nil, err
	}
	due, err := db.All(c, `SELECT iif(failure IS NULL, 'unread', 'failed'), coalesce(failure, 'waiting to be read: ' || cause) FROM _due WHERE repo = ? AND number = ?`,
		db.Args{r.Repo.Name, r.Pull.Number}, func(g *model.Gap) db.Args { return db.Args{&g.Reason, &g.Detail} })
	if err != nil {
		return nil, err
	}
	r.Gaps = append(r.Gaps, due...)
	s, err := story.Tell(r, chain, at)
	if err != nil {
		return nil, err
	}
	known, err := uploads.Of(c, r.Ref())
	s.Attach(r, known)
	return s, err
}
