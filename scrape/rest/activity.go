package rest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/url"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

type activity struct {
	ID     int64      `json:"id"`
	Ref    string     `json:"ref"`
	Before string     `json:"before"`
	After  string     `json:"after"`
	At     model.Time `json:"timestamp"`
	Type   string     `json:"activity_type"`
	Actor  *user      `json:"actor"`
}

// hashOrNone takes out the hash of zeros, which stands for a branch that is not there.
func hashOrNone(sha string) string {
	if strings.Trim(sha, "0") == "" {
		return ""
	}
	return sha
}

// Pushes reads a branch's activity, the newest first, until it reaches one from before some time.
// The list has no "since". It gives the first page's ETag, with which reading an unchanged list is free.
func (c *Collector) Pushes(
	ctx context.Context, repo string, of model.Activity, backTo model.Time,
) (pushes []model.Push, etag string, err error) {
	ref := "refs/heads/" + of.Branch
	path := fmt.Sprintf("repos/%s/activity?per_page=100&ref=%s", cmp.Or(of.In, repo), url.QueryEscape(ref))
	etag, err = follow(ctx, c, path, of.ETag, math.MaxInt, func(a *activity) bool {
		if a.Ref == ref && a.At != "" {
			pushes = append(pushes, model.Push{
				ID: a.ID, In: of.In, Branch: of.Branch, Actor: a.Actor.account(), At: a.At, How: model.CleanText(a.Type),
				Before: hashOrNone(a.Before), After: hashOrNone(a.After),
			})
		}
		return a.At >= backTo
	})
	return pushes, etag, err
}
