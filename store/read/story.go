package read

import (
	"cmp"
	"context"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/backport"
	"github.com/prarchive/prarchive/store/code"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/issue"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/revert"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/uploads"
)

// Story gives one pull request as it stood at a moment, or as it stands if at is "". A former name of the repository
// works too.
func (a *Archive) Story(ctx context.Context, ref model.Ref, at model.Time) (*story.Story, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (*story.Story, error) {
		stored, err := rows.Require(c, ref)
		if err != nil {
			return nil, err
		}
		return storyOf(c, stored.Record, at)
	})
}

func storyOf(c *db.Conn, r *model.Record, at model.Time) (*story.Story, error) {
	chain, err := revert.ChainOf(c, r.Ref())
	if err != nil {
		return nil, err
	}
	due, err := db.All(c, `
		SELECT iif(failure IS NULL, 'unread', 'failed'), coalesce(failure, 'waiting to be read: ' || cause) FROM _due
		WHERE repo = ? AND number = ?`,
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
	if err != nil {
		return nil, err
	}
	s.Attach(r, known)
	patches, err := code.Of(c, r.Ref())
	if err != nil {
		return nil, err
	}
	s.AddCode(patches)
	issues, err := closedIssues(c, s.Host, r.Ref())
	if err != nil {
		return nil, err
	}
	backports, err := backport.Around(c, r.Ref())
	if err != nil {
		return nil, err
	}
	s.AddLinks(issues, backports)
	return s, addVerdict(c, s)
}

func closedIssues(c *db.Conn, host string, pull model.Ref) ([]story.Issue, error) {
	closes, err := issue.Closings(c, pull)
	if err != nil || len(closes) == 0 {
		return nil, err
	}
	copies, err := issue.Of(c, pull)
	return story.IssuesOf(host, closes, copies), err
}

// addVerdict adds what depends on the repository's other pull requests.
func addVerdict(c *db.Conn, s *story.Story) error {
	key := db.Args{s.Repo, s.Number}
	// An approver's standing is that of the comment or the review which gave the approval.
	type source struct {
		approver string
		id       int64
	}
	type row struct {
		source
		insider *bool
	}
	insiders := map[source]*bool{}
	err := db.Each(c, `
		SELECT coalesce(approver, 'ghost'), coalesce(github_id, 0), insider
		FROM approvals WHERE repo = ? AND number = ?`, key,
		func(r *row) db.Args { return db.Args{&r.approver, &r.id, &r.insider} },
		func(r row) { insiders[r.source] = r.insider })
	if err != nil {
		return err
	}
	for i, a := range s.Approvals {
		s.Approvals[i].Insider = insiders[source{a.Approver, a.ID}]
	}
	if s.Landing == nil {
		return nil
	}
	return c.Get(`
		SELECT verdict, released_in, released_at
		FROM merges LEFT JOIN (SELECT * FROM _shipped WHERE released_at <= ?3) USING (repo, number)
		WHERE repo = ?1 AND number = ?2`, append(key, cmp.Or(s.At, model.EndOfTime)),
		&s.Landing.Verdict, db.Optional(&s.Landing.ReleasedIn), db.Optional(&s.Landing.ReleasedAt))
}
