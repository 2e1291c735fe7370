package scrape

import (
	"context"
	"errors"
	"fmt"

	"github.com/prarchive/prarchive/scrape/branches"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// question asks about the branches that pull requests use, apart from those that are known to be gone.
func (r *repoSync) question() (branches.Question, error) {
	q := branches.Question{Repo: r.repo}
	if !r.task.takes(Rules) {
		return q, nil
	}
	bases, err := r.State.Bases(r.repo)
	for _, base := range bases {
		if base.GoneAt == "" && (r.task.size == nil || base.Name != r.task.size.Default) {
			q.Branches = append(q.Branches, base.Name)
		}
	}
	return q, err
}

// askOverviews asks about the branches of several repositories at once, if the collector can.
func (s *Run) askOverviews(ctx context.Context, repos []*repoSync) error {
	if s.collector.overviews == nil {
		return nil
	}
	var questions []branches.Question
	for _, r := range repos {
		if r.task.number != 0 || !r.task.takes(Rules) && !r.task.takes(Pushes) {
			continue
		}
		q, err := r.question()
		if err != nil {
			return err
		}
		questions = append(questions, q)
	}
	overviews, err := s.collector.overviews(ctx, s.Client, questions)
	for _, r := range repos {
		r.overview = overviews[r.repo.ID]
	}
	return err
}

// needOverview makes sure of r.overview, unless its group has. It leaves that nil if GitHub gave none.
func (r *repoSync) needOverview(ctx context.Context) error {
	if r.overview != nil || r.overviewFailed {
		return nil
	}
	if err := r.askOverviews(ctx, []*repoSync{r}); err != nil || r.overview != nil {
		return err
	}
	q, err := r.question()
	if err != nil {
		return err
	}
	overview, err := branches.ReadREST(ctx, r.REST, q, r.task.takes(Rules))
	r.overviewFailed = err != nil
	if r.overviewFailed {
		return r.stepFailure(ctx, model.GapRules, "branches", err)
	}
	r.overview = overview
	return nil
}

// stepFailure lets the sync go on without what a step reads, unless the error ends the whole run.
func (r *repoSync) stepFailure(ctx context.Context, reason model.GapReason, what string, cause error) error {
	if stopsRun(ctx, cause) {
		return cause
	}
	if !errors.Is(cause, transport.ErrUnavailable) {
		r.problems = append(r.problems, fmt.Errorf("its %s could not be read and stay due: %w", what, cause))
	}
	r.addGap(reason, fmt.Sprintf("its %s could not be read (%v); run sync again", what, cause))
	return nil
}

func (r *repoSync) readRules(ctx context.Context) error {
	if r.task.number != 0 {
		return nil
	}
	if err := r.needOverview(ctx); err != nil || r.overview == nil {
		return err
	}
	if refusal := r.overview.Refusal; refusal != "" {
		r.addGap(model.GapRules, "this token may not read the rules of its branches ("+refusal+"). "+
			"Give it read access to metadata, or use --no-branch-rules")
	}
	return r.Archive.SaveBranchRules(ctx, r.repo, r.overview.Reads...)
}
