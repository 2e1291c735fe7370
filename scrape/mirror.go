package scrape

import (
	"context"
	"errors"

	"github.com/prarchive/prarchive/scrape/git"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// RemoveForgottenMirrors deletes the mirrors that may hold something forgotten, and lists their folders.
// It looks in a cache that is given as in Options, in the user's own, and in those that the archive's syncs have used.
func RemoveForgottenMirrors(ctx context.Context, archive *store.Writer, cache string) (removed []string, err error) {
	repos, err := archive.ReposWithForgottenCode()
	if err != nil {
		return nil, err
	}
	caches, err := archive.State.GitCaches()
	for _, repo := range repos {
		for _, cache := range append([]string{cache, ""}, caches...) {
			dir, noCache := git.Dir(cache, repo)
			if noCache != nil {
				continue
			}
			found, removeErr := git.Remove(ctx, dir)
			err = errors.Join(err, removeErr)
			if found && removeErr == nil {
				removed = append(removed, dir)
			}
		}
	}
	return removed, err
}

// Blame gives the commit that last changed a line of a file, as of the archived tip of the default branch.
// It needs the mirror, and no network.
func Blame(
	ctx context.Context, archive *read.Archive, cache string, repo model.Repo, path string, line int,
) (string, error) {
	tip, err := archive.DefaultTip(ctx, repo.Name)
	if err != nil {
		return "", err
	}
	dir, err := git.Dir(cache, repo)
	if err != nil {
		return "", err
	}
	return git.Blame(ctx, dir, tip, path, line)
}
