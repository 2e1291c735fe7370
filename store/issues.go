package store

import (
	"context"
	"slices"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/issue"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// IssueWants is issue.Wants.
func (w *Writer) IssueWants(repo model.Repo, number int, again bool) ([]issue.Want, error) {
	wants, err := issue.Wants(w.conn, repo.Name, number, again)
	return wants, db.Explain(w.path, err)
}

// SaveIssues gives each issue to the pull requests that close it, and counts those that have any.
// It also marks some wants as answered.
func (w *Writer) SaveIssues(ctx context.Context, read []model.Issue, answered []issue.Want) (kept int, err error) {
	err = w.write(ctx, func(c *db.Conn) error {
		for _, one := range read {
			closers, err := issue.Closers(c, one.Ref)
			for i := 0; err == nil && i < len(closers); i++ {
				one.Repo = closers[i].IssueRepo
				err = w.saveIssue(c, closers[i].Ref, one)
			}
			if err != nil {
				return err
			}
			kept += min(len(closers), 1)
		}
		for _, want := range answered {
			if err := issue.MarkRead(c, want); err != nil {
				return err
			}
		}
		return nil
	})
	return kept, err
}

func (w *Writer) saveIssue(c *db.Conn, pull model.Ref, read model.Issue) error {
	repo, err := rows.RequireRepo(c, pull.Repo)
	if err != nil || w.tombstones.Whole(model.Repo{Name: read.Repo}, read.Number) {
		return err
	}
	if slices.ContainsFunc(w.tombstones.Accounts(repo), read.Author.Is) {
		read.Title, read.Body = "", ""
	}
	if err := issue.Put(c, pull, read); err != nil {
		return err
	}
	return w.settle(c, repo, pull.Number, false)
}
