package verify

import (
	"context"
	"slices"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/issues"
	"github.com/prarchive/prarchive/store/issue"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// checkIssues reads the issues that the compared pull requests close, in one query.
func (v *verifier) checkIssues(ctx context.Context, r *repo, pulls []compared) error {
	var refs []model.Ref
	stored := make([]read.Evidence, len(pulls))
	for i, p := range pulls {
		var err error
		if stored[i], err = v.archive.Evidence(ctx, p.ref()); err != nil {
			return err
		}
		for _, c := range stored[i].Closes {
			if !r.Tombstones.Whole(model.Repo{Name: c.Repo}, c.Number) {
				refs = append(refs, c.Ref)
			}
		}
	}
	if v.client.Cost().Units >= v.MaxUnits {
		return nil
	}
	live, err := issues.ReadGraphQL(ctx, v.client, refs[:min(len(refs), issues.PerQuery)])
	for i, p := range pulls {
		for _, c := range stored[i].Closes {
			j := slices.IndexFunc(live, func(one model.Issue) bool { return one.Ref == c.Ref && one.GoneAt == "" })
			if j >= 0 && !slices.ContainsFunc(r.Tombstones.Accounts(r.Repo), live[j].Author.Is) {
				v.compareIssue(p, live[j], stored[i].Issues)
			}
		}
	}
	return err
}

func (v *verifier) compareIssue(p compared, live model.Issue, copies []issue.Version) {
	name := "the issue " + live.String()
	i := slices.IndexFunc(copies, func(c issue.Version) bool { return !c.Earlier && issue.Same(c.Ref, live.Ref) })
	switch {
	case i < 0 && live.CreatedAt > p.stored.Pull.UpdatedAt:
		v.add(p.ref(), Change, name+" is newer than the pull request")
	case i < 0:
		v.add(p.ref(), p.missing(slices.Contains(p.asked, scrape.Issues)), name+" is not in the archive")
	case live.UpdatedAt > copies[i].UpdatedAt:
		v.add(p.ref(), Change, name+" has been updated")
	case model.CleanText(live.Title+live.Body) != copies[i].Title+copies[i].Body || live.State != copies[i].State:
		v.add(p.ref(), Loss, name+" is not in the archive as GitHub shows it")
	}
}
