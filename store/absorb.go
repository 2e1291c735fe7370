package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// ErrSameFile means that an archive was asked to take in itself.
var ErrSameFile = errors.New("it is the archive that is being written to")

// IsDatabase reports whether a path names a SQLite file.
func IsDatabase(path string) bool {
	const magic = "SQLite format 3\x00"
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // reading from a pipe would use up its start
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(magic))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == magic
}

// Is reports whether a path names this archive. Opening and closing that by any other means would drop SQLite's locks.
func (w *Writer) Is(path string) bool {
	own, ownErr := os.Stat(w.path)
	other, err := os.Stat(path)
	return ownErr == nil && err == nil && os.SameFile(own, other)
}

// Absorb merges another archive into this one by the usual rules, with its history, its gaps and
// what it was told to forget. The order in which archives are absorbed does not matter.
func (w *Writer) Absorb(ctx context.Context, path string, progress func(saved Saved, done, total int)) error {
	other, err := Open(ctx, path)
	if err != nil {
		return foreign(err)
	}
	defer other.Close()
	var writeErr error
	_, err = read(ctx, other, func(from *session) (struct{}, error) {
		a := absorption{Writer: w, ctx: ctx, from: from}
		err := a.run(progress)
		writeErr = a.writeErr
		return struct{}{}, err
	})
	if writeErr != nil {
		return writeErr
	}
	return foreign(err)
}

// foreign keeps a fault of the other file from being taken for one of ours, which would end the run.
func foreign(err error) error {
	if errors.Is(err, ErrFile) {
		return errors.New(err.Error())
	}
	return err
}

type absorption struct {
	*Writer
	ctx      context.Context
	from     *session
	writeErr error
}

func (a *absorption) step(work func(*session) error) error {
	a.writeErr = a.write(a.ctx, work)
	return a.writeErr
}

func (a *absorption) run(progress func(Saved, int, int)) error {
	repos, err := repoStates(a.from)
	if err != nil {
		return err
	}
	if err := a.takeTombstones(); err != nil {
		return err
	}
	here := map[int64]model.Repo{}
	for _, r := range repos {
		if here[r.ID], err = a.takeRepo(r); err != nil {
			return fmt.Errorf("%s: %w", r.Name, err)
		}
	}
	var saved Saved
	return eachHeld(a.ctx, a.from, Selection{}, func(done, total int) { progress(saved, done, total) }, func(theirs held) error {
		r := theirs.record
		r.Repo = here[r.Repo.ID]
		saved = Saved{Ref: r.Ref(), Forgotten: r.Repo.ID == 0 || a.Forgotten(r.Repo, r.Pull.Number)}
		if saved.Forgotten {
			return nil
		}
		if a.writeErr = a.saved(); a.writeErr != nil {
			return a.writeErr
		}
		return a.step(func(s *session) error {
			h, err := load(s, r.Repo, r.Pull.Number)
			if err != nil {
				return err
			}
			if saved.New = h.record == nil; saved.New || r.LastRead(model.APIs) > h.record.LastRead(model.APIs) {
				h.mark = theirs.mark
			}
			return a.absorb(s, &h, r, false)
		})
	})
}

// takeRepo gives the repository as this archive knows it, or the zero Repo if it is forgotten.
func (a *absorption) takeRepo(r RepoState) (repo model.Repo, err error) {
	theirs, err := repoWhere(a.from, `id = ?`, r.ID)
	if err != nil || a.Forgotten(r.Repo, 0) {
		return repo, err
	}
	type gap struct {
		reason model.GapReason
		detail string
	}
	gaps, err := all(a.from, `SELECT reason, detail FROM _repo_gaps WHERE repo = ?`, args{r.Name}, func(g *gap) args { return args{&g.reason, &g.detail} })
	if err != nil {
		return repo, err
	}
	due, err := all(a.from, `SELECT number, cause, alone FROM _due WHERE repo = ?`, args{r.Name}, func(w *model.Want) args { return args{&w.Number, &w.Cause, &w.Alone} })
	if err != nil {
		return repo, err
	}
	err = a.step(func(s *session) error {
		seen := r.Repo
		seen.Name, _, _ = strings.Cut(seen.Name, "~")
		if repo, err = a.resolveRepo(s, seen, theirs.namedAt, false); err != nil {
			return err
		}
		ours, err := repoWhere(s, `id = ?`, repo.ID)
		ours.former = append(ours.former, r.Former...)
		var syncedAt model.Time
		err = errors.Join(err, ours.remember(s, seen.Name), s.get(`SELECT coalesce(synced_at, '') FROM _repos WHERE id = ?`, args{repo.ID}, &syncedAt))
		if err != nil || syncedAt != "" && r.SyncedAt <= syncedAt {
			return err
		}
		// The later sync says what is still missing, and where to carry on.
		if r.SyncedAt != "" {
			err = errors.Join(s.exec(`DELETE FROM _repo_gaps WHERE repo = ?`, repo.Name),
				s.exec(`UPDATE _repos SET synced_at = ?, marks = nullif(?, '') WHERE id = ?`, r.SyncedAt, encodeJSON(&r.Marks), repo.ID))
		}
		if r.SyncedAt != "" && r.Marks.CoveredSince == "" {
			err = errors.Join(err, s.exec(`DELETE FROM _due WHERE repo = ? AND cause = ?`, repo.Name, model.CauseNew))
		}
		for _, g := range gaps {
			err = errors.Join(err, setRepoGap(s, repo.Name, g.reason, g.detail))
		}
		for _, want := range slices.DeleteFunc(due, func(w model.Want) bool { return a.Forgotten(repo, w.Number) }) {
			err = errors.Join(err, enqueue(s, repo.Name, want))
		}
		return err
	})
	return repo, err
}

// takeTombstones forgets here what was forgotten there, or it would depend on the order whether a removal holds.
func (a *absorption) takeTombstones() error {
	theirs, err := loadTombstones(a.from)
	plan := removalPlan{tombstones: slices.DeleteFunc(theirs, func(t model.Tombstone) bool { return slices.Contains(a.tombstones, t) })}
	if err != nil || len(plan.tombstones) == 0 {
		return err
	}
	var loss Loss
	err = a.step(func(s *session) (err error) {
		if plan.affected, err = (Selection{}).refs(s); err == nil {
			loss, err = plan.apply(s)
		}
		return err
	})
	if err != nil {
		return err
	}
	if a.tombstones, err = loadTombstones(a.session); err != nil || len(loss.Touched) == 0 {
		return err
	}
	return a.scrub()
}
