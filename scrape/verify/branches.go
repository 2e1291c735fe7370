package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prarchive/prarchive/scrape/branches"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// branchUnits is what checkBranch costs for one repository.
const branchUnits = 2

// checkBranch compares the default branch's rules, and its pushes among the repository's last hundred.
func (v *verifier) checkBranch(ctx context.Context, r *repo, _ []compared) error {
	if !r.sampled || v.client.Cost().Units+branchUnits > v.MaxUnits {
		return nil
	}
	overviews, err := branches.ReadGraphQL(ctx, v.client, []branches.Question{{Repo: r.live}})
	live := overviews[r.live.ID]
	if err != nil || live == nil || len(live.Reads) == 0 {
		return err
	}
	stored, err := v.archive.Branch(ctx, r.Repo.Name, live.Default)
	if err != nil {
		return err
	}
	ref := model.Ref{Repo: r.Repo.Name}
	for _, rule := range live.Reads[0].Rules {
		if class := classOfRule(rule, stored); class != "" {
			v.add(ref, class, fmt.Sprintf("a %s rule of %s is not in the archive as GitHub shows it", rule.Source,
				rule.Branch))
		}
	}
	if stored.ReadAt == "" {
		return nil
	}
	pushes, _, err := v.rest.LatestPushes(ctx, r.live.Name)
	if errors.Is(err, transport.ErrUnavailable) {
		v.add(ref, Gap, "this token may not read who pushed")
		return nil
	}
	lost := slices.DeleteFunc(pushes, func(p model.Push) bool {
		return p.Branch != live.Default || p.At > min(stored.PushedAt, stored.ReadAt.Add(-time.Minute)) ||
			slices.ContainsFunc(stored.Pushes,
				func(own model.Push) bool { return own.ID == p.ID && own.After == p.After })
	})
	if len(lost) > 0 {
		v.add(ref, Loss, fmt.Sprintf("%d of the last pushes to %s are not in the archive", len(lost), live.Default))
	}
	return err
}

// classOfRule gives "" if the archive has the rule. Only a ruleset's date can show that a sync should have seen it.
func classOfRule(live model.BranchRule, stored read.Watched) Class {
	newer := true
	for _, own := range stored.Rules {
		if own.Source != live.Source || own.ID != live.ID || own.EndedAt != "" {
			continue
		}
		if own.Approvals == live.Approvals && own.Checks == live.Checks {
			return ""
		}
		newer = own.StartedAt != live.StartedAt
	}
	switch {
	case stored.RulesReadAt == "":
		return Gap
	case !newer:
		return Loss
	case live.StartedAt != "" && live.StartedAt < stored.PushedAt && len(stored.Rules) == 0:
		return Loss
	}
	return Change
}
