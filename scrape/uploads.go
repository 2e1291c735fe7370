package scrape

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prarchive/prarchive/scrape/download"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

const (
	// eagerTries is how many syncs in a row try an upload on which a server fails.
	eagerTries = 3
	// An upload that cannot be had is tried again after firstRetry, and then after twice as long each
	// time, up to lastRetry.
	firstRetry = 7 * 24 * time.Hour
	lastRetry  = 180 * 24 * time.Hour
)

var downloading = Phase{"attachments", "file"}

func (r *repoSync) fetchUploads(ctx context.Context, due []model.Upload) error {
	fetcher := download.Fetcher{Client: r.Client, Repo: r.repo.Name, Limit: r.task.maxAttachment}
	defer fetcher.Close()
	failed, inARow := 0, 0
	for i := 0; i < len(due) && inARow < maxFailuresInARow; i++ {
		r.Observer.Step(r.repo.Name, downloading, i, len(due))
		u, content, err := fetcher.Fetch(ctx, due[i].Address)
		if stopsRun(ctx, err) {
			return err
		}
		if err != nil {
			u = failedUpload(due[i], u.Size, fetcher.Limit, err)
		}
		if err := r.Archive.SaveUpload(ctx, u, content); err != nil {
			return err
		}
		if !errors.Is(err, transport.ErrServer) || u.RetryAt != "" {
			inARow = 0
			continue
		}
		inARow, failed = inARow+1, failed+1
		if failed <= maxFailuresInARow {
			r.problems = append(r.problems,
				fmt.Errorf("the attachment %s could not be fetched and stays due: %w", u.Address, err))
		}
	}
	return nil
}

// dueUploads lists those that archived texts name and that the archive lacks.
// It puts those last that have failed before, so that a few which always fail cannot hold up the rest.
func (r *repoSync) dueUploads(ctx context.Context) ([]model.Upload, error) {
	missing, err := r.State.MissingUploads(ctx, r.repo, r.task.number)
	now := model.TimeOf(time.Now())
	slices.SortStableFunc(missing, func(a, b model.Upload) int { return a.Failures - b.Failures })
	return slices.DeleteFunc(missing, func(u model.Upload) bool {
		return u.Size > r.task.maxAttachment || u.RetryAt > now && !r.Full && r.task.number == 0
	}), err
}

// failedUpload says when an upload is tried again. One that was too large waits for a higher limit instead.
func failedUpload(was model.Upload, size, limit int64, cause error) model.Upload {
	u := model.Upload{Address: was.Address, Failure: cause.Error(), Failures: was.Failures}
	switch {
	case errors.Is(cause, download.ErrElsewhere):
	case size > limit:
		u.Size = size
	case errors.Is(cause, transport.ErrServer) && u.Failures < eagerTries:
		u.Failures++
	default:
		u.RetryAt = model.TimeOf(time.Now().Add(min(firstRetry<<min(u.Failures, 8), lastRetry)))
		u.Failures++
	}
	return u
}
