package scrape

import (
	"context"
	"errors"

	"github.com/prarchive/prarchive/scrape/git"
	"github.com/prarchive/prarchive/store"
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
