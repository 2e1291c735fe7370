package demo

import (
	"context"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// saveBranch stores the last pushes to the main branch, and a ruleset that was tightened before the last of them.
func saveBranch(ctx context.Context, archive *store.Writer, landed []coded) error {
	var pushes []model.Push
	push := func(by model.Account, at model.Time, how, after string) {
		p := model.Push{ID: int64(len(pushes) + 1), Branch: "main", Actor: by, At: at, How: how, Before: Hash("main"),
			After: after}
		if len(pushes) > 0 {
			p.Before = pushes[len(pushes)-1].After
		}
		pushes = append(pushes, p)
	}
	for _, s := range landed {
		push(s.Pull.MergedBy, s.Pull.MergedAt, model.PushMerge, s.Pull.MergeSHA)
	}
	const last = "2026-07-03T18:05:00Z"
	push(lead, last, "push", Hash("hotfix"))
	read := model.Activity{Branch: "main", Lands: true, Default: true, From: pushes[0].At, ReadAt: last, PushedAt: last}
	if err := archive.SavePushes(ctx, Repo, read, pushes); err != nil {
		return err
	}
	const made, tightened = "2026-06-28T09:00:00Z", "2026-07-02T15:00:00Z"
	version := func(at model.Time, approvals int) model.RuleRead {
		return model.RuleRead{Branch: "main", At: at, Sources: []string{model.Ruleset}, Rules: []model.BranchRule{{
			Branch: "main", Source: model.Ruleset, ID: 1, Name: "Protect main", Approvals: approvals, Checks: "[]",
			StartedAt: at, NotBefore: made,
		}}}
	}
	return archive.SaveBranchRules(ctx, Repo, version(made, 1), version(tightened, 2))
}
