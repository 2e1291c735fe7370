package store

import (
	"context"

	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
)

// ForgottenCommits lists the commits of a repository that hold something forgotten, and that no mirror may keep.
func (w *Writer) ForgottenCommits(repo model.Repo) ([]string, error) {
	if err := w.spreadCopies(); err != nil {
		return nil, err
	}
	if err := w.tieIfForgetting(); err != nil {
		return nil, err
	}
	return forget.Commits(w.conn, repo, w.tombstones)
}

// tieIfForgetting ties new commits to their pull requests, which tells whether they are forgotten.
func (w *Writer) tieIfForgetting() error {
	if len(w.tombstones.All()) == 0 {
		return nil
	}
	return w.write(context.Background(), w.tieBranches)
}

// ReposWithForgottenCode lists the repositories, also those that are forgotten whole,
// of which a mirror may hold something forgotten.
func (w *Writer) ReposWithForgottenCode() (found []model.Repo, err error) {
	host, err := w.Host()
	if err != nil {
		return nil, err
	}
	for _, t := range w.tombstones.All() {
		if t.Whole() && t.Number == 0 {
			found = append(found, model.Repo{ID: t.Repo.ID, Name: t.Repo.Name, Host: host})
		}
	}
	held, err := w.State.Repos()
	for _, r := range held {
		hashes, err := w.ForgottenCommits(r.Repo)
		switch {
		case err != nil:
			return nil, err
		case len(hashes) > 0:
			found = append(found, r.Repo)
		}
	}
	return found, err
}
