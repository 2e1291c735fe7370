package scrape

import (
	"context"
	"slices"

	"github.com/prarchive/prarchive/scrape/issues"
	"github.com/prarchive/prarchive/store/issue"
	"github.com/prarchive/prarchive/store/model"
)

// readIssues reads those of the pull requests that have changed, unless the repository's group has.
func (r *repoSync) readIssues(ctx context.Context) error {
	if err := r.askIssues(ctx, []*repoSync{r}); err != nil {
		return r.stepFailure(ctx, model.GapIssues, "issues", err)
	}
	return nil
}

// askIssues shares its queries among some repositories.
func (s *Run) askIssues(ctx context.Context, repos []*repoSync) error {
	var wants []issue.Want
	for _, r := range repos {
		if !r.task.takes(Issues) {
			continue
		}
		due, err := s.Archive.IssueWants(r.repo, r.task.number, (s.Full || r.task.number != 0) && !r.issuesRead)
		if err != nil {
			return err
		}
		wants = append(wants, due...)
	}
	for len(wants) > 0 {
		refs, count := nextIssues(wants)
		read, err := s.collector.issues(ctx, s.Client, refs)
		if err != nil {
			return err
		}
		if _, err := s.Archive.SaveIssues(ctx, read, wants[:count]); err != nil {
			return err
		}
		wants = wants[count:]
	}
	for _, r := range repos {
		r.issuesRead = true
	}
	return nil
}

// nextIssues takes as many wants as fit in one query, and at least one.
func nextIssues(wants []issue.Want) (refs []model.Ref, count int) {
	for ; count < len(wants) && (count == 0 || len(refs)+len(wants[count].Issues) <= issues.PerQuery); count++ {
		for _, ref := range wants[count].Issues {
			if !slices.Contains(refs, ref) {
				refs = append(refs, ref)
			}
		}
	}
	return refs, count
}
