package store

import (
	"context"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// Host gives the GitHub whose data the archive holds, or "" while it holds none.
func (w *Writer) Host() (string, error) { return rows.Host(w.conn) }

// AddRepo records that GitHub has just shown a repository under this name, and follows any rename.
func (w *Writer) AddRepo(ctx context.Context, seen model.Repo, at model.Instant) (repo model.Repo, err error) {
	err = w.write(ctx, func(c *db.Conn) error {
		repo, err = w.resolveRepo(c, seen, at, true)
		return err
	})
	return repo, err
}

func (w *Writer) resolveRepo(c *db.Conn, seen model.Repo, at model.Instant, live bool) (model.Repo, error) {
	repo, err := rows.ResolveRepo(c, seen, at, live)
	if err != nil || w.resolved[seen] == repo {
		return repo, err
	}
	// The repository's tombstones change too when it gets its id, or another name.
	w.resolved[seen] = repo
	w.tombstones, err = forget.InForce(c)
	return repo, err
}
