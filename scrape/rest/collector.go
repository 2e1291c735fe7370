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
func (c *Collector) Read(ctx context.Context, repo model.Repo, wants []model.Want, receiver source.Receiver) error {
	for _, want := range wants {
		if err := c.ReadOne(ctx, repo, want, receiver); err != nil {
			return err
		}
	}
	return nil
}

// ReadOne reads one pull request, and tells the receiver how that went.
// If one of its lists fails, the receiver gets the rest.
func (c *Collector) ReadOne(ctx context.Context, repo model.Repo, want model.Want, receiver source.Receiver) error {
	var b Bundle
	reply, err := get(ctx, c, fmt.Sprintf("repos/%s/pulls/%d", repo.Name, want.Number), "", &b.Pull)
	if transport.NotFound(err) {
		return c.ConfirmMissing(ctx, repo, want, receiver)
	}
	fail := func(err error) error {
		if transport.Fatal(err) || ctx.Err() != nil {
			return errors.Join(err, context.Cause(ctx))
		}
		return receiver.Failed(want, err)
	}
	if err != nil {
		return fail(err)
	}
	if err := b.Check(); err != nil {
		return fail(fmt.Errorf("%w: %w", transport.ErrServer, err))
	}
	if b.Pull.Base.Repo.ID != repo.ID {
		return fail(source.Replaced(repo))
	}
	passing := c.readLists(ctx, repo, &b)
	if transport.Fatal(passing) || ctx.Err() != nil {
		return fail(passing)
	}
	snapshot := b.Snapshot(model.REST)
	snapshot.ReadAt, snapshot.Live = reply.At, true
	if err := receiver.Got(want, snapshot, ""); err != nil || passing == nil {
		return err
	}
	return fail(passing)
}

// ConfirmMissing follows up an answer that a pull request is not found. That is also the answer when its repository has
// just been hidden, when the owner has turned pull requests off, and now and then for no reason.
func (c *Collector) ConfirmMissing(
	ctx context.Context, repo model.Repo, want model.Want, receiver source.Receiver,
) error {
	at, err := c.CheckPullsOn(ctx, repo)
	if err != nil {
		return err
	}
	var asIssue issue
	_, err = get(ctx, c, fmt.Sprintf("repos/%s/issues/%d", repo.Name, want.Number), "", &asIssue)
	switch {
	case transport.Fatal(err) || ctx.Err() != nil:
		return errors.Join(err, context.Cause(ctx))
	case errors.Is(err, transport.ErrServer):
		return receiver.Failed(want, err)
	case err == nil && asIssue.PullRequest != nil && asIssue.Number == want.Number:
		return receiver.Failed(want, source.ErrStillThere)
	}
	return receiver.Missing(want, at, true)
}

// CheckPullsOn gives an error unless the repository is still there, with its pull requests turned on.
// It also gives GitHub's time.
func (c *Collector) CheckPullsOn(ctx context.Context, repo model.Repo) (model.Instant, error) {
	r, at, err := c.getRepository(ctx, repo.Name)
	switch {
	case err != nil:
		return 0, err
	case r.ID != repo.ID:
		return 0, source.Replaced(repo)
	case r.HasPulls != nil && !*r.HasPulls:
		return 0, source.PullsWithheld(repo.Name, "they are turned off in its settings")
	}
	return at, nil
}

// readLists notes in the bundle each list that fails. It gives the failures that may pass,
// and stops at one that ends the run.
func (c *Collector) readLists(ctx context.Context, repo model.Repo, b *Bundle) (passing error) {
	p := b.Pull
	path := func(family, list string) string {
		return fmt.Sprintf("repos/%s/%s/%d/%s?per_page=100", repo.Name, family, p.Number, list)
	}
	for _, list := range []struct {
		name  string
		field model.Field
		read  func() error
	}{
		{"timeline", 0, into(ctx, c, &b.Events, path("issues", "timeline"), true)},
		{"review comments", 0, into(ctx, c, &b.Comments, path("pulls", "comments"), p.ReviewComments > 0)},
		{"commits", 0, into(ctx, c, &b.Commits, path("pulls", "commits"), p.Commits > 0)},
		// For a diff that is too large, GitHub counts no files, and answers 422 when asked for them.
		{"files", model.FieldFiles, into(ctx, c, &b.Files, path("pulls", "files"), p.ChangedFiles+p.Commits > 0)},
	} {
		err := list.read()
		_, refused := errors.AsType[*transport.StatusError](err)
		switch {
		case err == nil:
			continue
		case transport.Fatal(err) || ctx.Err() != nil:
			return err
		case !refused || errors.Is(err, transport.ErrServer):
			passing = errors.Join(passing, fmt.Errorf("its %s: %w", list.name, err))
		}
		b.failed = append(b.failed, source.Shortfall{
			List: list.name, How: fmt.Sprintf("gives no whole list (%v)", err), Field: list.field,
		})
	}
	return passing
}

func into[T any](ctx context.Context, c *Collector, list *[]T, path string, filled bool) func() error {
	return func() (err error) {
		*list, err = getAll[T](ctx, c, path, filled)
		return err
	}
}
