package store

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/syncstate"
)

// Progress is what a sync notes about a read, in the same transaction as its data.
type Progress struct {
	Want  model.Want
	Watch string
	// Rechecks is how many later syncs should read the pull request again, even if it does not change.
	Rechecks int
	// JustChanged means that it was read so soon after a change that a further change could have the same updated_at.
	JustChanged bool
}

// Saved says what became of a snapshot.
type Saved struct {
	Ref       model.Ref // under the repository's current name
	New       bool
	Forgotten bool // nothing was stored, because of an earlier forget
}

// Save merges a snapshot into the archive, in one transaction. Progress is nil outside a sync.
func (w *Writer) Save(ctx context.Context, snapshot *model.Snapshot, progress *Progress) (Saved, error) {
	return w.save(ctx, *snapshot, nil, progress)
}

// SaveAll is Save for one or more snapshots of the same pull request from a file. It is far quicker than saving each.
func (w *Writer) SaveAll(ctx context.Context, snapshots []*model.Snapshot) (Saved, error) {
	sorted := slices.SortedStableFunc(slices.Values(snapshots), func(a, b *model.Snapshot) int {
		return cmp.Compare(b.ReadAt, a.ReadAt)
	})
	return w.save(ctx, *sorted[0], sorted[1:], nil)
}

// joined merges the snapshots in pairs. Merging them one by one would go through every item once for each snapshot.
func joined(snapshots []*model.Snapshot) *model.Record {
	if len(snapshots) == 1 {
		return snapshots[0].Record()
	}
	return merge.Records(joined(snapshots[len(snapshots)/2:]), joined(snapshots[:len(snapshots)/2])).Record
}

func (w *Writer) save(
	ctx context.Context, read model.Snapshot, earlier []*model.Snapshot, progress *Progress,
) (Saved, error) {
	saved := Saved{Ref: model.Ref{Repo: read.Repo.Name, Number: read.Pull.Number}, Forgotten: w.Forgotten(read.Repo, 0)}
	if saved.Forgotten {
		return saved, nil
	}
	err := w.write(ctx, func(c *db.Conn) (err error) {
		if read.Repo, err = w.resolveRepo(c, read.Repo, read.ReadAt, read.Live); err != nil {
			return err
		}
		saved.Ref.Repo = read.Repo.Name
		saved.Forgotten = w.Forgotten(read.Repo, read.Pull.Number)
		if saved.Forgotten {
			return syncstate.RemoveDue(c, saved.Ref)
		}
		if err := w.admit(c, saved.Ref, read.Source&(model.Fragments|model.Listing) == 0); err != nil {
			return err
		}
		stored, err := rows.Load(c, read.Repo, read.Pull.Number)
		if err != nil {
			return err
		}
		// A live read is newer than all that is stored, even if GitHub's clock has not moved on.
		saved.New = stored.Record == nil
		if read.Live && !saved.New {
			read.ReadAt = max(read.ReadAt, lastNews(stored.Record)+1)
		}
		if progress != nil {
			stored.Sync = progress.nextState(stored, &read)
			if err := syncstate.RemoveDue(c, saved.Ref); err != nil {
				return err
			}
		}
		return w.mergeAndWrite(c, stored, joined(append([]*model.Snapshot{&read}, earlier...)), read.Live && read.Alone)
	})
	if err != nil {
		return saved, err
	}
	return saved, w.countSave(ctx)
}

// mergeAndWrite merges a record into what is stored, and writes the result. If the merge cannot tell
// whether an item was deleted, it queues a read of that pull request alone. If the pull request was just
// read alone, it does not queue it again.
func (w *Writer) mergeAndWrite(c *db.Conn, stored rows.Stored, incoming *model.Record, readAlone bool) error {
	if err := rows.AddContext(c, incoming); err != nil {
		return err
	}
	// Forgotten texts are removed before the merge, so that they are not taken for edits. They are removed again after
	// it, because only the merged record knows who wrote a text once the account is deleted.
	if err := w.forgetIn(c, incoming); err != nil {
		return err
	}
	merged := merge.Records(stored.Record, incoming)
	if err := w.forgetIn(c, merged.Record); err != nil {
		return err
	}
	stored.Sync.Mismatches = len(derive.Mismatches(merged.Record, nil))
	if err := stored.Write(c, merged.Record); err != nil {
		return err
	}
	for _, account := range merged.Changed {
		if err := syncstate.AddAccount(c, account); err != nil {
			return err
		}
	}
	if merged.Doubted && !readAlone {
		return syncstate.AddAlone(c, merged.Ref())
	}
	return nil
}

// lastNews gives the last time that anything was learnt about a pull request.
func lastNews(r *model.Record) model.Instant { return max(r.LastRead(r.Sources()), r.Pull.GoneAt) }

func (p *Progress) nextState(stored rows.Stored, read *model.Snapshot) dataset.SyncState {
	state := stored.Sync
	if read.Source.Rank() < model.APIRank {
		return state
	}
	state.Fingerprint, state.Watch = cmp.Or(p.Want.Fingerprint, state.Fingerprint), cmp.Or(p.Watch, state.Watch)
	state.HeadWithoutChecks = ""
	if read.Pull.Silent&model.FieldChecks == 0 && read.Pull.Checks == "" {
		state.HeadWithoutChecks = read.Pull.HeadSHA
	}
	switch {
	case stored.Record == nil || stored.Record.Pull.UpdatedAt != read.Pull.UpdatedAt ||
		isShort(read.Gaps) && !isShort(stored.Record.Gaps):
		state.Rechecks = p.Rechecks
	case p.Want.Cause != model.CauseDoubt:
		state.Rechecks = max(0, state.Rechecks-1)
	}
	if p.JustChanged {
		state.Rechecks = max(state.Rechecks, 1)
	}
	return state
}

func isShort(gaps []model.Gap) bool {
	return slices.ContainsFunc(gaps, func(gap model.Gap) bool { return gap.Reason == model.GapShort })
}

// indexEvery is how many pull requests are added to the search index together.
// It is small enough for a quick interrupt.
const indexEvery = 512

// countSave updates the indexes now and then during a long run.
func (w *Writer) countSave(ctx context.Context) error {
	w.saves++
	switch {
	case w.saves%indexEvery != 0:
		return nil
	// Finding reverts takes a pass over all pull requests, so it is done only when their number has doubled.
	case w.saves >= 4*indexEvery && bits.OnesCount(uint(w.saves)) == 1:
		return w.updateIndexes()
	}
	return w.write(context.WithoutCancel(ctx), rows.AddNewTexts)
}

// SaveMissing records that GitHub does not have a pull request. All its rows stay.
// The answer is only believed if the pull request was asked for alone. Otherwise it is queued to be asked for so.
func (w *Writer) SaveMissing(ctx context.Context, repo model.Repo, number int, at model.Instant, alone bool) error {
	ref := model.Ref{Repo: repo.Name, Number: number}
	return w.write(ctx, func(c *db.Conn) error {
		stored, err := rows.Load(c, repo, number)
		switch {
		case err != nil:
			return err
		case stored.Record != nil && !alone:
			return syncstate.AddAlone(c, ref)
		case stored.Record != nil && stored.Record.Pull.GoneAt == 0:
			gone := *stored.Record
			gone.Pull.GoneAt = max(at, lastNews(&gone)+1)
			stored.Sync = dataset.SyncState{Mismatches: stored.Sync.Mismatches}
			if err := stored.Write(c, &gone); err != nil {
				return err
			}
		}
		return syncstate.RemoveDue(c, ref)
	})
}
