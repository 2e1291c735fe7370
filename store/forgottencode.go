package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/internal/code"
	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/rows"
	"github.com/prarchive/prarchive/store/model"
)

// ForgottenCommits lists the commits of a repository that hold something forgotten, and that no mirror may keep.
func (w *Writer) ForgottenCommits(repo model.Repo) ([]string, error) {
	if err := cmp.Or(w.spreadCopies(), w.tieIfForgetting()); err != nil {
		return nil, err
	}
	return forgottenCommits(w.conn, repo, w.tombstones)
}

// tieIfForgetting ties new commits to their pull requests, which tells whether they are forgotten.
func (w *Writer) tieIfForgetting() error {
	if len(w.tombstones.All()) == 0 {
		return nil
	}
	return w.write(context.Background(), w.tieBranches)
}

func forgottenCommits(c *db.Conn, repo model.Repo, tombstones *model.Tombstones) (hashes []string, err error) {
	if len(tombstones.All()) == 0 {
		return nil, nil
	}
	if hashes, err = db.All(c, `SELECT DISTINCT sha FROM _patches WHERE repo = ? AND omitted = ?`, db.Args{repo.Name, model.OmittedForgotten}, db.One[string]); err != nil {
		return nil, err
	}
	for _, t := range tombstones.All() {
		if sha, _ := t.Message(); sha != "" && t.Covers(repo, t.Number) {
			hashes = append(hashes, sha)
		} else if strings.HasPrefix(t.Anchor, model.CodePrefix) && t.Covers(repo, t.Number) {
			heads, err := db.All(c, `SELECT before_sha FROM _comparisons WHERE repo = ? AND number = ?`, db.Args{repo.Name, t.Number}, db.One[string])
			if hashes = append(hashes, heads...); err != nil {
				return nil, err
			}
		}
	}
	named := &model.Record{Repo: repo}
	if err := rows.AddContext(c, named); err != nil {
		return nil, err
	}
	onBranches, err := code.ForgottenCommits(c, named, tombstones)
	for _, commit := range onBranches {
		hashes = append(hashes, commit.SHA)
	}
	slices.Sort(hashes)
	return slices.Compact(hashes), err
}

// ReposWithForgottenCode lists the repositories, also those that are forgotten whole, of which a mirror may hold something forgotten.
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
	held, err := w.Repos()
	for _, r := range held {
		switch hashes, err := w.ForgottenCommits(r.Repo); {
		case err != nil:
			return nil, err
		case len(hashes) > 0:
			found = append(found, r.Repo)
		}
	}
	return found, err
}

const gitCachesSetting = "git caches"

// GitCaches lists the folders in which syncs of this archive have kept mirrors.
func (w *Writer) GitCaches() ([]string, error) {
	list, err := w.conn.Setting(gitCachesSetting)
	return strings.FieldsFunc(list, func(r rune) bool { return r == '\n' }), err
}

// RememberGitCache notes a folder of mirrors, so that forget finds it without being told.
func (w *Writer) RememberGitCache(ctx context.Context, dir string) error {
	known, err := w.GitCaches()
	if err != nil || slices.Contains(known, dir) {
		return err
	}
	return w.write(ctx, func(c *db.Conn) error { return c.SetSetting(gitCachesSetting, strings.Join(append(known, dir), "\n")) })
}
