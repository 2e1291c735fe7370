package store

import (
	"context"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
)

// Story tells one pull request, as it stood at a moment, or now if that is "". A former name finds its repository too.
func (a *Archive) Story(ctx context.Context, ref model.Ref, at model.Time) (*story.Story, error) {
	return read(ctx, a, func(s *session) (*story.Story, error) {
		h, err := loadNamed(s, ref)
		if err != nil {
			return nil, err
		}
		return tell(s, h.record, at)
	})
}

func tell(s *session, r *model.Record, at model.Time) (*story.Story, error) {
	chain, err := revertChain(s, r.Ref())
	if err != nil {
		return nil, err
	}
	due, err := all(s, `SELECT iif(failure IS NULL, 'unread', 'failed'), coalesce(failure, 'waiting to be read: ' || cause) FROM _due WHERE repo = ? AND number = ?`,
		args{r.Repo.Name, r.Pull.Number}, func(g *model.Gap) args { return args{&g.Reason, &g.Detail} })
	if err != nil {
		return nil, err
	}
	r.Gaps = append(r.Gaps, due...)
	return story.Tell(r, chain, at)
}
