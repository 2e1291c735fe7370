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

// push reports false for what is no dated update of a branch.
func (a *activity) push() (model.Push, bool) {
	branch, ok := strings.CutPrefix(a.Ref, "refs/heads/")
	return model.Push{
		ID: a.ID, Branch: branch, Actor: a.Actor.account(), At: a.At, How: model.CleanText(a.Type),
		Before: hashOrNone(a.Before), After: hashOrNone(a.After),
	}, ok && a.At != ""
}

// LatestPushes reads one page of the pushes to all branches, the newest first, and reports whether that is all there
// is.
func (c *Collector) LatestPushes(ctx context.Context, repo string) (pushes []model.Push, all bool, err error) {
	var page []activity
	reply, err := get(ctx, c, "repos/"+repo+"/activity?per_page=100", "", &page)
	if err != nil {
		return nil, false, err
	}
	for _, a := range page {
		if push, ok := a.push(); ok {
			pushes = append(pushes, push)
		}
	}
	return pushes, reply.Next == "", nil
}

// Pushes reads a branch's activity, the newest first, until it reaches one from before some time.
// The list has no "since". It gives the first page's ETag, with which reading an unchanged list is free.
func (c *Collector) Pushes(
	ctx context.Context, repo string, of model.Activity, backTo model.Time,
) (pushes []model.Push, etag string, err error) {
	ref := "refs/heads/" + of.Branch
	path := fmt.Sprintf("repos/%s/activity?per_page=100&ref=%s", cmp.Or(of.In, repo), url.QueryEscape(ref))
	etag, err = follow(ctx, c, path, of.ETag, math.MaxInt, func(a *activity) bool {
		if push, ok := a.push(); ok && push.Branch == of.Branch {
			push.In = of.In
			pushes = append(pushes, push)
		}
		return a.At >= backTo
	})
	return pushes, etag, err
}
