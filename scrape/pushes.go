package scrape

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// pushOverlap is how far behind its last known push a branch's activity is read again, for pushes that GitHub lists
// late.
const pushOverlap = time.Hour

// readPushes reads the branches that work lands on, and then those on which a verdict still depends.
func (r *repoSync) readPushes(ctx context.Context) error {
	if r.task.number != 0 {
		return nil
	}
	if err := r.needOverview(ctx); err != nil || r.overview == nil {
		return err
	}
	due, err := r.landingBranches()
	if err != nil {
		return err
	}
	err = r.readActivities(ctx, due)
	switch {
	case errors.Is(err, transport.ErrUnavailable):
		r.addGap(model.GapPushes, "this token may not read who pushed ("+err.Error()+"). "+
			"Give it read access to contents, or use --no-pushes")
		return nil
	case errors.Is(err, transport.ErrServer):
		return r.stepFailure(ctx, model.GapPushes, "pushes", err)
	case err != nil:
		return err
	}
	return r.readHeadPushes(ctx)
}

// landingBranches leaves out a branch that has been read since it was found to be gone.
func (r *repoSync) landingBranches() (due []model.Activity, err error) {
	known, knownErr := r.State.Activities(r.repo)
	bases, err := r.State.Bases(r.repo)
	add := func(name string, goneAt model.Time) {
		a := model.Activity{Branch: name}
		i := slices.IndexFunc(known, func(k model.Activity) bool { return k.In == "" && k.Branch == name && k.Lands })
		if i >= 0 {
			a = known[i]
		}
		a.Lands, a.Default = true, name == r.overview.Default
		if name != "" && (goneAt == "" || a.ReadAt < goneAt) {
			due = append(due, a)
		}
	}
	add(r.overview.Default, "")
	for _, base := range bases {
		if base.LandedAt != "" && base.Name != r.overview.Default {
			add(base.Name, base.GoneAt)
		}
	}
	return due, cmp.Or(knownErr, err)
}

// readActivities asks GitHub only if something has been pushed to the repository since a branch was last read.
// For several branches it tries one page of the whole repository's pushes first, which often serves them all.
func (r *repoSync) readActivities(ctx context.Context, branches []model.Activity) (err error) {
	var latest []model.Push
	var all bool
	if len(slices.DeleteFunc(slices.Clone(branches), r.isSettled)) > 1 {
		if latest, all, err = r.REST.LatestPushes(ctx, r.repo.Name); err != nil {
			return err
		}
	}
	for _, known := range branches {
		read, pushes := known, latest
		read.ReadAt, read.PushedAt = r.overview.At, r.overview.PushedAt
		switch {
		case r.isSettled(known):
			pushes = nil
		case all || !r.Full && len(latest) > 0 && latest[len(latest)-1].At < known.PushedAt.Add(-pushOverlap):
		case r.Full:
			pushes, read.ETag, err = r.REST.Pushes(ctx, r.repo.Name, model.Activity{Branch: known.Branch}, "")
		default:
			pushes, read.ETag, err = r.REST.Pushes(ctx, r.repo.Name, known, known.Newest.Add(-pushOverlap))
		}
		if err != nil {
			return err
		}
		if len(pushes) > 0 {
			read.From, read.LostFrom, read.LostTo = pushes[len(pushes)-1].At, "", ""
		}
		own := slices.DeleteFunc(slices.Clone(pushes), func(p model.Push) bool { return p.Branch != known.Branch })
		if err := r.Archive.SavePushes(ctx, r.repo, read, own); err != nil {
			return err
		}
	}
	return nil
}

// isSettled waits a minute, since a second push in the same second would not move the time, and the list can trail it.
func (r *repoSync) isSettled(known model.Activity) bool {
	pushedAt := r.overview.PushedAt
	return pushedAt == "" || !r.Full && known.PushedAt == pushedAt && pushedAt.Add(time.Minute) <= known.ReadAt
}

// readHeadPushes asks once for each branch. A fork that is gone is no gap of the repository: the verdict says unknown.
func (r *repoSync) readHeadPushes(ctx context.Context) error {
	heads, err := r.State.WantedHeads(r.repo)
	if err != nil {
		return err
	}
	for _, head := range heads {
		read := model.Activity{Branch: head.Name, ReadAt: r.overview.At}
		if !strings.EqualFold(head.Repo, r.repo.Name) {
			read.In = strings.ToLower(head.Repo)
		}
		pushes, _, err := r.REST.Pushes(ctx, r.repo.Name, read, head.OpenedAt)
		switch {
		case errors.Is(err, transport.ErrUnavailable):
			read.Refusal = model.CleanText(err.Error())
		case err != nil:
			return r.stepFailure(ctx, model.GapPushes, "pushes", err)
		case len(pushes) > 0:
			read.From = pushes[len(pushes)-1].At
		}
		if err := r.Archive.SavePushes(ctx, r.repo, read, pushes); err != nil {
			return err
		}
	}
	return nil
}
