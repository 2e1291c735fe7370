package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// Selection narrows an archive to some pull requests. The zero value is all of them.
type Selection struct {
	Owners []string
	Repos  []string
	Pulls  []model.Ref
	// Since and Until keep the pull requests that were open at some moment between them, both included.
	Since, Until model.Time
}

// resolve gives the repositories that are selected whole, and the single pull requests, under their current names.
func (sel Selection) resolve(s *session) (repos []string, pulls []model.Ref, err error) {
	for _, owner := range sel.Owners {
		owned, err := all(s, `SELECT repo FROM _repos WHERE substr(repo, 1, length(?1)) = ?1 COLLATE NOCASE`, args{owner + "/"}, single[string])
		if err == nil && len(owned) == 0 {
			err = fmt.Errorf("%s's repositories are %w. `prarchive status` lists what is", owner, ErrNotFound)
		}
		if err != nil {
			return nil, nil, err
		}
		repos = append(repos, owned...)
	}
	for _, name := range sel.Repos {
		repo, err := requireRepo(s, name)
		if err != nil {
			return nil, nil, err
		}
		repos = append(repos, repo.Name)
	}
	for _, ref := range sel.Pulls {
		h, err := loadNamed(s, ref)
		if err != nil {
			return nil, nil, err
		}
		pulls = append(pulls, h.record.Ref())
	}
	return repos, pulls, nil
}

func (sel Selection) named() bool { return len(sel.Owners)+len(sel.Repos)+len(sel.Pulls) > 0 }

// refs lists the selected pull requests in order.
func (sel Selection) refs(s *session) ([]model.Ref, error) {
	repos, pulls, err := sel.resolve(s)
	if err != nil {
		return nil, err
	}
	return sel.among(s, repos, pulls)
}

// among is refs, given what resolve gave.
func (sel Selection) among(s *session, repos []string, pulls []model.Ref) ([]model.Ref, error) {
	query := `SELECT repo, number FROM _pulls ORDER BY repo, number`
	var params args
	if sel.Since != "" || sel.Until != "" {
		query, params = `
			SELECT repo, number FROM _pulls
			WHERE (?1 = '' OR coalesce(closed_at, ?1) >= ?1) AND (?2 = '' OR coalesce(created_at, ?2) <= ?2)
			ORDER BY repo, number`, args{sel.Since, sel.Until}
	}
	if len(repos) == 0 && len(pulls) > 0 && params == nil {
		slices.SortFunc(pulls, func(a, b model.Ref) int { return cmp.Or(cmp.Compare(a.Repo, b.Repo), a.Number-b.Number) })
		return slices.Compact(pulls), nil
	}
	refs, err := all(s, query, params, func(r *model.Ref) args { return args{&r.Repo, &r.Number} })
	return slices.DeleteFunc(refs, func(r model.Ref) bool {
		return sel.named() && !slices.Contains(repos, r.Repo) && !slices.Contains(pulls, r)
	}), err
}

// eachHeld loads the selected pull requests, one at a time. Progress may be nil.
func eachHeld(ctx context.Context, s *session, sel Selection, progress func(done, total int), visit func(held) error) error {
	refs, err := sel.refs(s)
	var repo model.Repo
	for i := 0; i < len(refs) && err == nil; i++ {
		if !strings.EqualFold(repo.Name, refs[i].Repo) {
			if repo, err = requireRepo(s, refs[i].Repo); err != nil {
				return err
			}
		}
		var h held
		if h, err = load(s, repo, refs[i].Number); err == nil {
			err = visit(h)
		}
		if err == nil {
			err = context.Cause(ctx)
		}
		if progress != nil && err == nil {
			progress(i+1, len(refs))
		}
	}
	return err
}
