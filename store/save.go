package store

import (
	"cmp"
	"context"

	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
)

// Progress is what a sync notes about a read, in the same transaction as its data.
type Progress struct {
	Want  model.Want
	Watch string
	// Rechecks is how many later syncs should read the pull request again if it does not change.
	Rechecks int
	// Hot means that it was read so soon after a change that another could share its updated_at.
	Hot bool
}

// Saved says what became of a snapshot.
type Saved struct {
	Ref       model.Ref // under the repository's current name
	New       bool
	Forgotten bool // nothing was stored, because of an earlier forget
}

// Save merges a snapshot into the archive, in one transaction. Progress is nil outside a sync.
func (w *Writer) Save(ctx context.Context, snapshot *model.Snapshot, progress *Progress) (saved Saved, err error) {
	err = w.write(ctx, func(s *session) error {
		repo, h, err := w.locate(s, snapshot.Repo, snapshot.Pull.Number, snapshot.ReadAt, snapshot.Live, &saved)
		if err != nil || saved.Forgotten {
			return err
		}
		read := *snapshot
		read.Repo = repo
		if read.Live && h.record != nil {
			read.ReadAt = max(read.ReadAt, h.lastKnown()+1)
		}
		if progress != nil {
			h.note(&read, progress)
			if err := dequeue(s, saved.Ref); err != nil {
				return err
			}
		}
		return w.absorb(s, &h, read.RecordIn(w.items[:]), read.Live && read.Alone)
	})
	if err == nil {
		err = w.saved()
	}
	return saved, err
}

// locate finds or adds the repository, and loads what is held of the pull request.
func (w *Writer) locate(s *session, seen model.Repo, number int, at model.Instant, live bool, saved *Saved) (model.Repo, held, error) {
	saved.Ref = model.Ref{Repo: seen.Name, Number: number}
	if saved.Forgotten = w.Forgotten(seen, 0); saved.Forgotten {
		return seen, held{}, nil
	}
	repo, err := w.resolveRepo(s, seen, at, live)
	if err != nil {
		return repo, held{}, err
	}
	saved.Ref.Repo = repo.Name
	if saved.Forgotten = w.Forgotten(repo, number); saved.Forgotten {
		return repo, held{}, dequeue(s, saved.Ref)
	}
	h, err := load(s, repo, number)
	saved.New = h.record == nil
	return repo, h, err
}

// absorb merges and stores a record, and queues the reads that the merge calls for.
// If final, the record is the best read that there can be, and a doubt is not worth another.
func (w *Writer) absorb(s *session, h *held, incoming *model.Record, final bool) error {
	merged := merge.Records(h.record, incoming)
	merge.Forget(merged.Record, w.tombstones)
	h.mark.atOdds = atOdds(merged.Record)
	if err := h.put(s, merged.Record); err != nil {
		return err
	}
	if merged.Doubted && !final {
		if err := enqueue(s, merged.Repo.Name, model.Want{Entry: model.Entry{Number: merged.Pull.Number}, Cause: model.CauseDoubt, Alone: true}); err != nil {
			return err
		}
	}
	for _, account := range merged.Changed {
		if err := enqueueAccount(s, account); err != nil {
			return err
		}
	}
	return nil
}

func (h *held) lastKnown() model.Instant {
	return max(h.record.LastRead(^model.Source(0)), h.record.Pull.GoneAt)
}

func (h *held) note(read *model.Snapshot, progress *Progress) {
	m := &h.mark
	if read.Source.Rank() < model.APIRank {
		return
	}
	m.fingerprint, m.watch = cmp.Or(progress.Want.Fingerprint, m.fingerprint), cmp.Or(progress.Watch, m.watch)
	switch {
	case h.record == nil || h.record.Pull.UpdatedAt != read.Pull.UpdatedAt:
		m.rechecks = progress.Rechecks
	case progress.Want.Cause != model.CauseDoubt:
		m.rechecks = max(0, m.rechecks-1)
	}
	if progress.Hot {
		m.rechecks = max(m.rechecks, 1)
	}
}

// SaveMissing records that GitHub does not have a pull request. All its rows stay.
// Only an answer to a request for that pull request alone is believed.
func (w *Writer) SaveMissing(ctx context.Context, repo model.Repo, number int, at model.Instant, alone bool) error {
	return w.write(ctx, func(s *session) error {
		h, err := load(s, repo, number)
		switch {
		case err != nil:
			return err
		case h.record != nil && !alone:
			return enqueue(s, repo.Name, model.Want{Entry: model.Entry{Number: number}, Cause: model.CauseDoubt, Alone: true})
		case h.record != nil && h.record.Pull.GoneAt == 0:
			gone := *h.record
			gone.Pull.GoneAt, h.mark = max(at, h.lastKnown()+1), mark{}
			if err := h.put(s, &gone); err != nil {
				return err
			}
		}
		return dequeue(s, model.Ref{Repo: repo.Name, Number: number})
	})
}
