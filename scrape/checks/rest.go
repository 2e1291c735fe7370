package checks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// ReadREST reads heads one at a time, with two requests for each, which are free while nothing has changed.
// A third names the workflows of a head that has new checks.
func (r *Reader) ReadREST(ctx context.Context, heads []model.Head) error {
	for _, head := range heads {
		if err := r.deliver(ctx, r.readHead(ctx, head)); err != nil {
			return err
		}
	}
	return nil
}

// restDigest starts a digest that holds the ETags of the two lists.
const restDigest = "rest:"

func (r *Reader) readHead(ctx context.Context, head model.Head) Result {
	var runsTag, statusesTag string
	if tags, ok := strings.CutPrefix(head.Last.Digest, restDigest); ok {
		runsTag, statusesTag, _ = strings.Cut(tags, "\n")
	}
	runs := r.readList(ctx, head, runList, runsTag)
	if runs.Err != nil {
		return runs
	}
	statuses := r.readList(ctx, head, statusList, statusesTag)
	result := Result{
		Head: head, Checks: append(runs.Checks, statuses.Checks...), At: max(runs.At, statuses.At),
		Digest:    restDigest + runs.Digest + "\n" + statuses.Digest,
		Unchanged: runs.Unchanged && statuses.Unchanged, Refusal: cmp.Or(runs.Refusal, statuses.Refusal),
		Err: statuses.Err,
	}
	if result.Err == nil && len(result.Checks) > 0 {
		r.addWorkflows(ctx, &result)
	}
	return result
}

// addWorkflows names the workflow of each run, and adds the workflows that never started. The list needs a further
// permission, and the runs are complete without it.
func (r *Reader) addWorkflows(ctx context.Context, result *Result) {
	listed := r.readList(ctx, result.Head, workflowList, "")
	result.Err = listed.Err
	for _, w := range listed.Checks {
		ran := false
		for i := range result.Checks {
			if c := &result.Checks[i]; c.Kind == model.CheckRun && c.Suite == w.Suite {
				c.Workflow, c.Event, ran = w.Workflow, w.Event, true
			}
		}
		if _, ended := (workflowRun{Conclusion: w.State}).neverStarted(""); ended && !ran {
			result.Checks = append(result.Checks, w)
		}
	}
}

// restList is one of a commit's lists, with %s in its path for the hash.
// Decode also gives the list's own count, if it has one.
type restList struct {
	path   string
	decode func(page []byte) (checks []model.Check, total int, err error)
}

var runList = restList{"commits/%s/check-runs?filter=all&per_page=100",
	func(page []byte) (checks []model.Check, total int, err error) {
		var list struct {
			Total int   `json:"total_count"`
			Runs  []run `json:"check_runs"`
		}
		err = source.Decode(page, &list)
		for _, r := range list.Runs {
			checks = append(checks, r.check())
		}
		return checks, list.Total, err
	}}

var statusList = restList{"commits/%s/statuses?per_page=100",
	func(page []byte) (checks []model.Check, total int, err error) {
		var list []status
		err = source.Decode(page, &list)
		for _, s := range list {
			checks = append(checks, s.check())
		}
		return checks, 0, err
	}}

var workflowList = restList{"actions/runs?head_sha=%s&per_page=100",
	func(page []byte) (checks []model.Check, total int, err error) {
		var list struct {
			Runs []workflowRun `json:"workflow_runs"`
		}
		err = source.Decode(page, &list)
		for _, w := range list.Runs {
			check, _ := w.neverStarted(model.ActionsApp)
			checks = append(checks, check)
		}
		return checks, 0, err
	}}

// readList reads a list to its end. The result's Digest is the list's ETag, if one page held all of it.
func (r *Reader) readList(ctx context.Context, head model.Head, list restList, etag string) Result {
	result := Result{Head: head, Refusal: r.refused[list.path]}
	if result.Refusal != "" {
		return result
	}
	err := r.readPages(ctx, list, etag, &result)
	refusal, _ := errors.AsType[*transport.StatusError](err)
	switch {
	// GitHub has collected the commit, and its checks with it.
	case transport.NotFound(err) || refusal != nil && refusal.Status == http.StatusUnprocessableEntity:
	case errors.Is(err, transport.ErrUnavailable):
		if r.refused == nil {
			r.refused = map[string]string{}
		}
		result.Refusal, r.refused[list.path] = err.Error(), err.Error()
	default:
		result.Err = err
	}
	return result
}

func (r *Reader) readPages(ctx context.Context, list restList, etag string, into *Result) error {
	seen, total := map[int64]bool{}, 0
	first := "repos/" + r.Repo.Name + "/" + fmt.Sprintf(list.path, url.PathEscape(into.Head.SHA))
	for path := first; path != ""; etag = "" {
		reply, err := r.Client.Get(ctx, path, etag)
		if err != nil {
			return err
		}
		into.At = reply.At
		if reply.NotModified {
			into.Digest, into.Unchanged = etag, true
			return nil
		}
		checks, count, err := list.decode(reply.Body)
		if err != nil {
			return fmt.Errorf("%w: %w", transport.ErrServer, err)
		}
		before := len(seen)
		for _, c := range checks {
			seen[c.ID] = true
		}
		if before == 0 && reply.Next == "" {
			into.Digest = reply.ETag
		}
		into.Checks, total, path = append(into.Checks, checks...), count, reply.Next
		if path != "" && len(seen) == before {
			return fmt.Errorf("%w: GitHub's list of them does not move on to its next page", transport.ErrServer)
		}
	}
	if len(seen) < total {
		return fmt.Errorf("%w: GitHub lists %d of %d", transport.ErrServer, len(seen), total)
	}
	return nil
}
