package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// ErrSameFile means that an archive was asked to take in itself.
var ErrSameFile = errors.New("it is the archive that is being written to")

// IsDatabase reports whether a path names a SQLite file.
func IsDatabase(path string) bool {
	const magic = "SQLite format 3\x00"
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // Reading from a pipe would use up its start.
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

// Is reports whether a path names this archive. Callers must not open that file,
// since closing it would drop SQLite's locks.
func (w *Writer) Is(path string) bool {
	own, ownErr := os.Stat(w.path)
	other, err := os.Stat(path)
	return ownErr == nil && err == nil && os.SameFile(own, other)
}

// MergeArchive merges another archive into this one by the usual rules, with its history, its gaps and what it was told
// to forget. The order in which archives are merged does not matter. The Loss is what this archive had of those
// forgotten things, and is also given with an error.
//
// Unless wanted is nil, it takes only the repositories that are wanted under their current name or a former one.
// What the other archive has forgotten elsewhere then stays here.
func (w *Writer) MergeArchive(
	ctx context.Context, path string, wanted func(repo string) bool, progress func(saved Saved, done, total int),
) (forget.Loss, error) {
	other, err := OpenReader(ctx, path)
	if err != nil {
		return forget.Loss{}, inOtherFile(err)
	}
	defer other.Close()
	m := archiveMerge{Writer: w, wanted: wanted}
	_, err = Ask(ctx, other, func(from *db.Conn) (struct{}, error) {
		from.MarkForeign()
		if err := m.accept(ctx, other, from); err != nil {
			return struct{}{}, err
		}
		return struct{}{}, m.run(ctx, from, progress)
	})
	return m.loss, cmp.Or(m.writeErr, inOtherFile(err))
}

// inOtherFile reports damage in the imported archive as a plain error. As ErrFile it would end the whole run.
func inOtherFile(err error) error {
	if errors.Is(err, db.ErrFile) {
		return errors.New(err.Error())
	}
	return err
}

type archiveMerge struct {
	*Writer
	wanted   func(repo string) bool
	loss     forget.Loss
	writeErr error // a failure on our side, as opposed to one in reading the other archive
}

func (m *archiveMerge) ours(err error) error {
	m.writeErr = err
	return err
}

func (m *archiveMerge) run(ctx context.Context, from *db.Conn, progress func(Saved, int, int)) error {
	// The ids and logins in another GitHub's tombstones stand for other things here, so this comes first.
	host, err := rows.Host(from)
	if err != nil {
		return err
	}
	if err := m.write(ctx, func(c *db.Conn) error {
		return rows.SetHost(c, model.Repo{Name: "the other archive", Host: host})
	}); err != nil {
		return m.ours(err)
	}
	theirRepos, err := rows.Repos(from)
	if err != nil {
		return err
	}
	theirRepos = slices.DeleteFunc(theirRepos, func(r rows.Repo) bool {
		return m.wanted != nil && !slices.ContainsFunc(append(r.Former, r.Name), m.wanted)
	})
	if err := m.copyTombstones(ctx, from, theirRepos); err != nil {
		return err
	}
	if err := m.copyRules(ctx, from, theirRepos); err != nil {
		return err
	}
	if len(theirRepos) == 0 {
		return nil
	}
	var chosen []string
	here := map[int64]model.Repo{}
	for _, r := range theirRepos {
		chosen = append(chosen, r.Name)
		if here[r.ID], err = m.copyRepo(ctx, from, r, host); err != nil {
			return fmt.Errorf("%s: %w", r.Name, err)
		}
	}
	if err := m.copyPulls(ctx, from, chosen, here, progress); err != nil {
		return err
	}
	for _, r := range theirRepos {
		if err := m.copyBesidePulls(ctx, from, here[r.ID], r.Name); err != nil {
			return err
		}
	}
	return m.copyShared(ctx, from)
}

func (m *archiveMerge) copyBesidePulls(ctx context.Context, from *db.Conn, repo model.Repo, theirName string) error {
	if repo.ID == 0 {
		return nil // It is forgotten here.
	}
	var bears bool // what was copied can change what is derived
	err := m.write(ctx, func(c *db.Conn) error {
		for _, d := range dataset.All {
			if d.CopyRepo == nil {
				continue
			}
			if err := d.CopyRepo(c, from, repo.Name, theirName); err != nil {
				return err
			}
		}
		for _, t := range dataset.Tables {
			if t.Around == nil || bears {
				continue
			}
			if err := c.Get(`SELECT 1 FROM `+t.Name+` WHERE repo = ?`, db.Args{repo.Name}, &bears); err != nil {
				return err
			}
		}
		return rows.MarkChanged(c, repo.Name)
	})
	if err == nil && bears {
		err = m.derive(ctx, repo.Name)
	}
	return m.ours(err)
}

func (m *archiveMerge) copyShared(ctx context.Context, from *db.Conn) error {
	for _, d := range dataset.All {
		if d.CopyShared == nil {
			continue
		}
		if err := d.CopyShared(ctx, m.conn, from); err != nil {
			return m.ours(db.Explain(m.path, err))
		}
	}
	return nil
}

// copyBesideRecord copies what the other archive has of a pull request besides its record.
func (m *archiveMerge) copyBesideRecord(c, from *db.Conn, r *model.Record, theirs model.Ref) error {
	derive := false
	for _, d := range dataset.All {
		if d.CopyPull == nil {
			continue
		}
		changes, err := d.CopyPull(c, from, r.Ref(), theirs)
		if err != nil {
			return err
		}
		derive = derive || changes
	}
	return m.settle(c, r.Repo, r.Pull.Number, derive)
}

// copyPulls is given this archive's repository for each id in the other.
func (m *archiveMerge) copyPulls(
	ctx context.Context, from *db.Conn, chosen []string, here map[int64]model.Repo, progress func(Saved, int, int),
) error {
	var saved Saved
	refs, err := rows.All(from, chosen...)
	if err != nil {
		return err
	}
	return rows.Each(ctx, from, refs, func(done, total int) {
		progress(saved, done, total)
	}, func(theirs rows.Stored) error {
		r, theirRef := theirs.Record, theirs.Record.Ref()
		r.Repo = here[r.Repo.ID]
		saved = (Saved{Ref: r.Ref(), Forgotten: r.Repo.ID == 0 || m.Forgotten(r.Repo, r.Pull.Number)})
		if saved.Forgotten {
			return nil
		}
		if err := m.countSave(ctx); err != nil {
			return m.ours(err)
		}
		return m.ours(m.write(ctx, func(c *db.Conn) error {
			if err := m.admit(c, r.Ref(), true); err != nil {
				return err
			}
			stored, err := rows.Load(c, r.Repo, r.Pull.Number)
			if err != nil {
				return err
			}
			saved.New = stored.Record == nil
			if saved.New || r.LastAPIRead() > stored.Record.LastAPIRead() {
				stored.Sync = theirs.Sync
			}
			if err := m.mergeAndWrite(c, stored, r, false); err != nil {
				return err
			}
			return m.copyBesideRecord(c, from, r, theirRef)
		}))
	})
}

// copyTombstones forgets here what was forgotten there.
// Otherwise the order of merging would decide whether a removal holds.
func (m *archiveMerge) copyTombstones(ctx context.Context, from *db.Conn, chosen []rows.Repo) error {
	theirs, err := forget.Tombstones(from)
	if m.wanted != nil {
		theirs, err = forget.Within(from, chosen, m.wanted)
	}
	if err != nil {
		return err
	}
	plan, err := forget.Adopt(m.conn, theirs)
	if err != nil || len(plan.Tombstones) == 0 {
		return m.ours(err)
	}
	m.loss, err = m.remove(ctx, plan)
	return m.ours(err)
}

// copyRepo gives the repository as this archive knows it, or the zero Repo if it is forgotten here.
func (m *archiveMerge) copyRepo(
	ctx context.Context, from *db.Conn, theirs rows.Repo, host string,
) (repo model.Repo, err error) {
	if m.Forgotten(model.Repo{ID: theirs.ID, Name: theirs.Name}, 0) {
		return repo, nil
	}
	gaps, err := db.All(from, `SELECT reason, detail FROM _repo_gaps WHERE repo = ?`, db.Args{theirs.Name},
		func(g *model.Gap) db.Args { return db.Args{&g.Reason, &g.Detail} })
	if err != nil {
		return repo, err
	}
	due, err := db.All(from, `SELECT number, cause, alone FROM _due WHERE repo = ?`, db.Args{theirs.Name},
		func(w *model.Want) db.Args { return db.Args{&w.Number, &w.Cause, &w.Alone} })
	if err != nil {
		return repo, err
	}
	name, _, _ := strings.Cut(theirs.Name, "~")
	err = m.write(ctx, func(c *db.Conn) error {
		repo, err = m.resolveRepo(c, model.Repo{ID: theirs.ID, Name: name, Host: host}, theirs.NamedAt, false)
		if err != nil {
			return err
		}
		ours, err := rows.RepoByID(c, repo.ID)
		if err != nil {
			return err
		}
		if err := ours.AddFormerNames(c, append(theirs.Former, name)...); err != nil {
			return err
		}
		if err := rows.SetVisibility(c, repo.ID, theirs.Visibility, theirs.VisibleAt, false); err != nil {
			return err
		}
		// The later sync says what is still missing, and where to carry on.
		if ours.SyncedAt != "" && theirs.SyncedAt <= ours.SyncedAt {
			return nil
		}
		if err := takeOverSync(c, repo, theirs, gaps); err != nil {
			return err
		}
		return m.State.Enqueue(c, repo, due)
	})
	return repo, m.ours(err)
}

func takeOverSync(c *db.Conn, repo model.Repo, theirs rows.Repo, gaps []model.Gap) error {
	if theirs.SyncedAt != "" {
		err := c.Exec(`UPDATE _repos SET synced_at = ?, marks = ? WHERE id = ?`,
			theirs.SyncedAt, db.JSON(&theirs.Marks), repo.ID)
		if err != nil {
			return err
		}
		if err := c.Exec(`DELETE FROM _repo_gaps WHERE repo = ?`, repo.Name); err != nil {
			return err
		}
		// If that sync covered the whole repository, it has read whatever we had found to be new.
		err = c.Exec(`DELETE FROM _due WHERE repo = ? AND cause = ? AND ? = ''`,
			repo.Name, model.CauseNew, theirs.Marks.CoveredSince)
		if err != nil {
			return err
		}
	}
	for _, gap := range gaps {
		if err := rows.SetRepoGap(c, repo.Name, gap.Reason, gap.Detail); err != nil {
			return err
		}
	}
	return nil
}
