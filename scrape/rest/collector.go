// Package rest reads pull requests, listings and feeds through GitHub's REST API.
//
// A pull request takes about five requests, whose replies make a Bundle. Backups made by other tools hold the same
// replies, so their importers use Bundle too.
package rest

import (
	"context"
	"errors"
	"fmt"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// Collector reads through REST.
type Collector struct{ client *transport.Client }

// New makes a Collector.
func New(client *transport.Client) *Collector { return &Collector{client} }

// Read reads pull requests, one at a time.
func (c *Collector) Read(ctx context.Context, repo model.Repo, wants []model.Want, sink source.Sink) error {
	for _, want := range wants {
		if err := c.ReadOne(ctx, repo, want, sink); err != nil {
			return err
		}
	}
	return nil
}

// ReadOne reads one pull request, and tells the sink how that went.
func (c *Collector) ReadOne(ctx context.Context, repo model.Repo, want model.Want, sink source.Sink) error {
	var b Bundle
	reply, err := get(ctx, c, fmt.Sprintf("repos/%s/pulls/%d", repo.Name, want.Number), "", &b.Pull)
	if transport.NotFound(err) {
		return c.confirmMissing(ctx, repo, want, sink)
	}
	fail := func(err error) error {
		if transport.Fatal(err) || ctx.Err() != nil {
			return errors.Join(err, context.Cause(ctx))
		}
		return sink.Failed(want, err)
	}
	if err != nil {
		return fail(err)
	}
	if err := c.readLists(ctx, repo, &b); err != nil {
		return fail(err)
	}
	snapshot := b.Snapshot(model.REST)
	snapshot.ReadAt, snapshot.Live = reply.At, true
	return sink.Got(want, snapshot, "")
}

// confirmMissing tells a deleted pull request from a repository that has just been deleted or hidden.
func (c *Collector) confirmMissing(ctx context.Context, repo model.Repo, want model.Want, sink source.Sink) error {
	page, err := c.getRepo(ctx, repo.Name)
	switch {
	case err != nil:
		return err
	case page.Repo.ID != repo.ID:
		return source.Replaced(repo)
	}
	return sink.Missing(want, page.At, true)
}

func (c *Collector) readLists(ctx context.Context, repo model.Repo, b *Bundle) (err error) {
	if err := b.Check(); err != nil {
		return fmt.Errorf("%w: %w", transport.ErrServer, err)
	}
	if b.Pull.Base.Repo.ID != repo.ID {
		return source.Replaced(repo)
	}
	path := func(family, list string) string {
		return fmt.Sprintf("repos/%s/%s/%d/%s?per_page=100", repo.Name, family, b.Pull.Number, list)
	}
	if b.Events, err = getAll[Event](ctx, c, path("issues", "timeline"), true); err != nil {
		return err
	}
	if b.Comments, err = getAll[Comment](ctx, c, path("pulls", "comments"), b.Pull.ReviewComments > 0); err != nil {
		return err
	}
	if b.Commits, err = getAll[Commit](ctx, c, path("pulls", "commits"), b.Pull.Commits > 0); err != nil {
		return err
	}
	b.Files, err = getAll[File](ctx, c, path("pulls", "files"), b.Pull.ChangedFiles > 0)
	// GitHub answers 422 for a diff that is too large, or whose commits it has lost.
	if status, ok := errors.AsType[*transport.StatusError](err); ok && status.Status < 500 {
		b.Files, err = nil, nil
	}
	return err
}

func get[T any](ctx context.Context, c *Collector, path, etag string, into *T) (*transport.Reply, error) {
	reply, err := c.client.Get(ctx, path, etag)
	if err != nil || reply.NotModified {
		return reply, err
	}
	if err := source.Decode(reply.Body, into); err != nil {
		return nil, fmt.Errorf("%w for %s: %w", transport.ErrServer, path, err)
	}
	return reply, nil
}

// getAll reads a list to its end, or spares the request if the list is known to be empty.
func getAll[T any](ctx context.Context, c *Collector, path string, filled bool) ([]T, error) {
	all := []T{}
	for filled && path != "" {
		var page []T
		reply, err := get(ctx, c, path, "", &page)
		if err != nil {
			return nil, err
		}
		all, path = append(all, page...), reply.Next
	}
	return all, nil
}
