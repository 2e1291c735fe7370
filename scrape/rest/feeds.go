package rest

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strconv"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// maxFeedPages keeps a reader inside the 30,000 items at which GitHub's feeds end.
const maxFeedPages = 299

// feedOverlap is how far behind its mark a feed is read again, for entries that GitHub shows late.
const feedOverlap = time.Hour

// ErrFeedOverrun means that more has happened than a feed reaches back.
var ErrFeedOverrun = errors.New("more has happened since the last sync than GitHub's feed holds")

type feedEvent struct {
	ID        int64      `json:"id"`
	Event     string     `json:"event"`
	CreatedAt model.Time `json:"created_at"`
	Issue     struct {
		Number      int       `json:"number"`
		PullRequest *struct{} `json:"pull_request"`
	} `json:"issue"`
}

// Events gives the issue events of pull requests since a mark, and the new mark.
// From the zero mark it gives only the new mark.
func (c *Collector) Events(
	ctx context.Context, repo model.Repo, from model.Feed,
) (seen []model.Sighting, to model.Feed, err error) {
	to = from
	first := from == model.Feed{}
	to.ETag, err = follow(ctx, c, fmt.Sprintf("repos/%s/issues/events?per_page=100", repo.Name), from.ETag,
		maxFeedPages, func(e *feedEvent) bool {
			if e.ID > to.ID {
				to.ID, to.Time = e.ID, e.CreatedAt
			}
			fresh := !first && (e.ID > from.ID || e.CreatedAt >= from.Time.Add(-feedOverlap))
			kind := model.KindOfEvent(e.Event)
			if fresh && e.Issue.PullRequest != nil && (e.ID > from.ID || kind.Info().ShownBy != 0) {
				seen = append(seen, model.Sighting{Number: e.Issue.Number, Anchor: model.NewItem(kind, e.ID).Anchor})
			}
			return fresh
		})
	if to.ID == 0 {
		to.ID = -1 // This tells an empty feed that has been read from one that has not.
	}
	return seen, to, err
}

// Comments gives the review comments that were written or edited since a mark, and the new mark.
func (c *Collector) Comments(
	ctx context.Context, repo model.Repo, from model.Feed,
) (seen []model.Sighting, to model.Feed, err error) {
	to = from
	feed := fmt.Sprintf("repos/%s/pulls/comments?sort=updated&direction=desc&per_page=100&since=%s", repo.Name,
		from.Time.Add(-feedOverlap))
	to.ETag, err = follow(ctx, c, feed, from.ETag, maxFeedPages, func(comment *Comment) bool {
		to.Time = max(to.Time, comment.UpdatedAt)
		if number, err := strconv.Atoi(path.Base(comment.PullRequestURL)); err == nil {
			seen = append(seen, model.Sighting{
				Number: number, Anchor: model.NewItem(model.ReviewComment, comment.ID).Anchor, Body: comment.Body,
				Text: true,
			})
		}
		return true
	})
	return seen, to, err
}

// follow reads a feed, newest first, until a page ends with an entry for which visit gives false.
// It returns the first page's ETag. While that page is unchanged, reading it is free.
func follow[T any](
	ctx context.Context, c *Collector, next, etag string, maxPages int, visit func(*T) bool,
) (string, error) {
	seen := pagesSeen{}
	for pages, condition := 0, etag; next != ""; pages, condition = pages+1, "" {
		if pages == maxPages {
			return etag, ErrFeedOverrun
		}
		var entries []T
		reply, err := get(ctx, c, next, condition, &entries)
		if err != nil || reply.NotModified {
			return etag, err
		}
		if err := seen.add(reply); err != nil {
			return etag, err
		}
		if pages == 0 {
			etag = reply.ETag
		}
		more := false
		for i := range entries {
			more = visit(&entries[i])
		}
		next = reply.Next
		if !more {
			break
		}
	}
	return etag, nil
}
