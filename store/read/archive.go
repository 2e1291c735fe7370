// Package read answers questions about an archive: lists, searches, stories, digests, the status and a user's own SQL.
// One Filter chooses the pull requests for all of them.
package read

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// Archive answers questions about an archive. It is safe for concurrent use, also during a sync.
type Archive struct{ *store.Reader }

// Open opens an archive for questions. It never creates or changes the file.
func Open(ctx context.Context, path string) (*Archive, error) {
	reader, err := store.OpenReader(ctx, path)
	if err != nil {
		return nil, err
	}
	return &Archive{reader}, nil
}

// Repo finds a repository by its current or a former name.
func (a *Archive) Repo(ctx context.Context, name string) (model.Repo, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (model.Repo, error) { return rows.RequireRepo(c, name) })
}

// RepoNames lists the repositories' current names.
func (a *Archive) RepoNames(ctx context.Context) ([]string, error) {
	return store.Ask(ctx, a.Reader, repoNames)
}

// ErrWhichRepo means that a repository has to be named.
var ErrWhichRepo = errors.New("say which")

// OnlyRepo gives a name back, or for "" that of the archive's only repository.
func (a *Archive) OnlyRepo(ctx context.Context, name string) (string, error) {
	if name != "" {
		return name, nil
	}
	names, err := a.RepoNames(ctx)
	if err != nil || len(names) != 1 {
		return "", cmp.Or(err, fmt.Errorf("the archive holds %d repositories, so %w", len(names), ErrWhichRepo))
	}
	return names[0], nil
}

func repoNames(c *db.Conn) ([]string, error) {
	return db.All(c, `SELECT repo FROM _repos ORDER BY repo`, nil, db.One[string])
}

// Host gives the GitHub whose data the archive holds, or "" while it holds none.
func (a *Archive) Host(ctx context.Context) (string, error) {
	return store.Ask(ctx, a.Reader, rows.Host)
}

// Rules gives the archive's rules as they were written, or "" if it has none.
func (a *Archive) Rules(ctx context.Context) (string, error) {
	return store.Ask(ctx, a.Reader, rows.RulesText)
}

// SuggestRules looks at how the archived projects work, and gives rules for that in TOML, with the grounds as comments.
func (a *Archive) SuggestRules(ctx context.Context) (string, error) {
	return store.Interruptible(ctx, a.Reader, func() (string, error) { return store.Ask(ctx, a.Reader, suggestRules) })
}
