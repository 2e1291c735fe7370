package store

import (
	"context"
	"slices"

	"github.com/prarchive/prarchive/store/branch"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// SavePushes adds one read of a branch's activity, and derives again the pull requests that it bears on.
func (w *Writer) SavePushes(ctx context.Context, repo model.Repo, read model.Activity, pushes []model.Push) error {
	return w.write(ctx, func(c *db.Conn) error {
		known, err := branch.ActivityOf(c, repo.Name, read.In, read.Branch)
		if err != nil {
			return err
		}
		since := known.ReadAt
		for i := range pushes {
			since = min(since, pushes[i].At)
			// The name of a forgotten account must not reach the file even for a moment.
			if slices.ContainsFunc(w.tombstones.Accounts(repo), pushes[i].Actor.Is) {
				pushes[i].Actor = model.Account{Type: model.ForgottenAccount}
			}
		}
		if err := branch.PutPushes(c, repo.Name, read, pushes); err != nil {
			return err
		}
		if len(pushes) > 0 {
			if err := rows.MarkChanged(c, repo.Name); err != nil {
				return err
			}
		}
		numbers, err := branch.Pushed(c, repo.Name, read, since, len(pushes) > 0)
		if err != nil {
			return err
		}
		return deriveSome(c, repo, numbers)
	})
}

// SaveBranchRules adds reads of the rules of some branches, and judges again the landings that they bear on.
func (w *Writer) SaveBranchRules(ctx context.Context, repo model.Repo, reads ...model.RuleRead) error {
	return w.write(ctx, func(c *db.Conn) error {
		for _, read := range reads {
			from, err := branch.PutRules(c, repo.Name, read)
			if err != nil {
				return err
			}
			if from == "" {
				continue
			}
			numbers, err := branch.Landed(c, repo.Name, read.Branch, from)
			if err != nil {
				return err
			}
			if err := deriveSome(c, repo, numbers); err != nil {
				return err
			}
			if err := rows.MarkChanged(c, repo.Name); err != nil {
				return err
			}
		}
		return nil
	})
}

func deriveSome(c *db.Conn, repo model.Repo, numbers []int) error {
	for _, number := range numbers {
		if err := deriveOne(c, repo, number); err != nil {
			return err
		}
	}
	return nil
}
