package rest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

func get[T any](ctx context.Context, c *Collector, path, etag string, into *T) (*transport.Reply, error) {
	reply, err := c.client.Get(ctx, path, etag)
	if err != nil || reply.NotModified {
		return reply, err
	}
	if string(bytes.TrimSpace(reply.Body)) == "null" {
		return nil, fmt.Errorf("%w for %s: the reply was null", transport.ErrServer, path)
	}
	if err := source.Decode(reply.Body, into); err != nil {
		return nil, fmt.Errorf("%w for %s: %w", transport.ErrServer, path, err)
	}
	return reply, nil
}

var errNoProgress = fmt.Errorf("%w: the link to the next page leads to one that was read already", transport.ErrServer)

// pagesSeen notices a list whose links go round in a circle. It remembers the pages by a digest of their content.
type pagesSeen map[[sha256.Size]byte]bool

func (seen pagesSeen) add(reply *transport.Reply) error {
	digest := sha256.Sum256(reply.Body)
	if seen[digest] {
		return errNoProgress
	}
	seen[digest] = true
	return nil
}

// eachPage reads a list to its end.
func eachPage[T any](ctx context.Context, c *Collector, path string, visit func(page T, reply *transport.Reply)) error {
	for seen := (pagesSeen{}); path != ""; {
		var page T
		reply, err := get(ctx, c, path, "", &page)
		if err != nil {
			return err
		}
		if err := seen.add(reply); err != nil {
			return err
		}
		visit(page, reply)
		path = reply.Next
	}
	return nil
}

// getAll reads a list, or spares the request if the list is known to be empty.
// With an error it gives the pages before it.
func getAll[T any](ctx context.Context, c *Collector, path string, filled bool) ([]T, error) {
	all := []T{}
	if !filled {
		return all, nil
	}
	err := eachPage(ctx, c, path, func(page []T, _ *transport.Reply) { all = append(all, page...) })
	return all, err
}

// One reads one object, and gives GitHub's time.
func One[T any](ctx context.Context, c *Collector, path string, into *T) (model.Instant, error) {
	reply, err := get(ctx, c, path, "", into)
	if err != nil {
		return 0, err
	}
	return reply.At, nil
}

// All reads a list whose path has no query.
func All[T any](ctx context.Context, c *Collector, path string) ([]T, error) {
	return getAll[T](ctx, c, path+"?per_page=100", true)
}
