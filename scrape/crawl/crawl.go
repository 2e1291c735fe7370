// Package crawl reads a public repository from its HTML pages, for those who have no token.
package crawl

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/prarchive/prarchive/scrape/page"
	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// Collector reads pages.
type Collector struct {
	client *transport.Client
	api    *rest.Collector
	note   func(string)
	// unreadable counts the pages in a row that could not be understood.
	unreadable int
}

// New makes a Collector. The API is used for listing only.
func New(client *transport.Client, api *rest.Collector, note func(string)) *Collector {
	return &Collector{client: client, api: api, note: note}
}

const (
	// maxUnreadable is how many unreadable pages in a row end the crawl. They mean a redesign or a login wall, and
	// going on would only burden GitHub.
	maxUnreadable = 5
	maxFragments  = 2000
	maxRedirects  = 3
)

var (
	errNotAPull = errors.New("the number belongs to an issue or a discussion")
	notAPull    = regexp.MustCompile(`/(issues|discussions)/\d+$`)
)

// Read reads pull requests, one page after another.
func (c *Collector) Read(ctx context.Context, repo model.Repo, wants []model.Want, receiver source.Receiver) error {
	for _, want := range wants {
		snapshot, err := c.readOne(ctx, repo, want)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err == nil:
			c.unreadable, err = 0, receiver.Got(want, snapshot, "")
		case errors.Is(err, errNotAPull):
			err = receiver.Missing(want, 0, true)
		case transport.NotFound(err):
			err = c.confirmMissing(ctx, repo, want, receiver)
		case transport.Fatal(err) || errors.Is(err, transport.ErrDisallowed):
		default:
			err = c.fail(want, err, receiver)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Collector) fail(want model.Want, cause error, receiver source.Receiver) error {
	if errors.Is(cause, page.ErrUnreadable) {
		c.unreadable++
		if c.unreadable >= maxUnreadable {
			return fmt.Errorf("stopped after %d pages in a row like this: %w", c.unreadable, cause)
		}
	}
	return receiver.Failed(want, cause)
}

// confirmMissing tells a deleted pull request from a repository that has just been deleted or hidden.
func (c *Collector) confirmMissing(
	ctx context.Context, repo model.Repo, want model.Want, receiver source.Receiver,
) error {
	if want.Cause == model.CauseNew {
		return receiver.Missing(want, 0, true)
	}
	list, err := c.openList(ctx, repo.Name, 1)
	if err != nil {
		return err
	}
	return receiver.Missing(want, list.at, true)
}

func (c *Collector) readOne(ctx context.Context, repo model.Repo, want model.Want) (*model.Snapshot, error) {
	reply, err := c.get(ctx, fmt.Sprintf("/%s/pull/%d", repo.Name, want.Number))
	if err != nil {
		return nil, err
	}
	document, err := page.Parse(reply.Body)
	if err != nil {
		return nil, err
	}
	if err := c.loadMore(ctx, document); err != nil {
		return nil, err
	}
	snapshot, err := document.Snapshot()
	switch {
	case err != nil:
		return nil, err
	case snapshot.Pull.Number != want.Number || snapshot.Repo.ID != 0 && repo.ID > 0 && snapshot.Repo.ID != repo.ID:
		return nil, fmt.Errorf("%w: it is that of %s#%d", page.ErrUnreadable, snapshot.Repo.Name, snapshot.Pull.Number)
	}
	snapshot.ReadAt, snapshot.Live = reply.At, true
	// The listing's updated_at is stored as the page's, and is what the next night compares.
	if updated, ok := strings.CutPrefix(want.Fingerprint, fingerprintPrefix); ok {
		snapshot.Pull.UpdatedAt, snapshot.Pull.Silent = model.Time(updated), snapshot.Pull.Silent&^model.FieldUpdated
	}
	return snapshot, nil
}

// loadMore presses every "Load more" button. One that robots.txt forbids, or that leads nowhere, stays as a gap.
func (c *Collector) loadMore(ctx context.Context, document *page.Document) error {
	for range maxFragments {
		more, ok := document.NextMore()
		if !ok {
			break
		}
		reply, err := c.client.Page(ctx, more.Path, true)
		switch {
		case errors.Is(err, transport.ErrDisallowed) || errors.Is(err, transport.ErrUnavailable) ||
			err == nil && reply.MovedTo != nil:
		case err != nil:
			return err
		default:
			if err := more.Fill(reply.Body); err != nil {
				return err
			}
		}
	}
	return nil
}

// get follows a rename, but not the redirect from /pull/N to an issue.
func (c *Collector) get(ctx context.Context, path string) (*transport.Reply, error) {
	for range maxRedirects {
		reply, err := c.client.Page(ctx, path, false)
		if err != nil || reply.MovedTo == nil {
			return reply, err
		}
		to := reply.MovedTo
		switch {
		case notAPull.MatchString(to.Path):
			return nil, errNotAPull
		case !c.client.OnWeb(to) || strings.HasPrefix(to.Path, "/login") || strings.HasSuffix(to.Path, "/sso"):
			return nil, fmt.Errorf("%w: it leads to a sign-in page, so the repository is not public. Use a token",
				page.ErrUnreadable)
		default:
			path = to.RequestURI()
		}
	}
	return nil, fmt.Errorf("%w: it redirects in a circle", page.ErrUnreadable)
}
