package ledger

import (
	"bytes"
	"slices"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Action says why a run has changed a pull request.
type Action string

// The actions. If a run does several to one pull request, its row has the one that comes last here.
const (
	Derived   Action = "derived"
	Saved     Action = "saved"
	Repaired  Action = "repaired"
	Forgotten Action = "forgotten"
)

var actions = []Action{Derived, Saved, Repaired, Forgotten}

// Book keeps the ledger for one writer.
type Book struct {
	form
	conn *db.Conn
	// committed is a second connection. It shows the file as it was before the transaction that is being written.
	committed *db.Conn
	shown     []string
	// run gives the run that is not sealed yet, and starts one if there is none.
	// It is nil for a temporary copy, whose ledger must stay that of its original.
	run         func() (int64, error)
	told        told
	brokenParts []part
	// Broken and Mended list the pull requests that this writer found not to match their digests.
	Broken, Mended []model.Ref
}

// told is what a Book was told about the transaction that is being written.
type told struct {
	sound      map[model.Ref]bool // their rows matched their digests before any was changed
	actions    map[model.Ref]Action
	forgetting bool
}

// Open starts to watch a connection. Its caller has to call Record before each commit.
func Open(c, committed *db.Conn, run func() (int64, error)) (b *Book, err error) {
	b = &Book{conn: c, committed: committed, run: run}
	b.Reset()
	if b.form, err = formOf(c); err != nil {
		return nil, err
	}
	if b.shown, err = shownQueries(c); err != nil {
		return nil, err
	}
	return b, b.watch(c)
}

// Reset is for the end of a transaction, however it has ended.
func (b *Book) Reset() { b.told = told{sound: map[model.Ref]bool{}, actions: map[model.Ref]Action{}} }

// Holds reports whether a pull request matches its digest. It is asked before a transaction changes its rows.
func (b *Book) Holds(ref model.Ref) (holds bool, err error) {
	holds, err = b.holds(b.conn, ref)
	b.told.sound[ref] = holds
	return holds, err
}

// Repair removes the rows of a pull request that prarchive has not written. The same transaction must save a whole
// read of it.
func (b *Book) Repair(ref model.Ref) error {
	b.told.sound[ref], b.told.actions[ref] = true, Repaired
	b.Broken = slices.DeleteFunc(b.Broken, func(r model.Ref) bool { return r == ref })
	b.Mended = append(b.Mended, ref)
	if err := b.dropUnknownRows(b.conn, ref); err != nil {
		return err
	}
	return b.conn.Exec(`UPDATE _touched SET broken = false WHERE repo = ? AND number = ?`, ref.Repo, ref.Number)
}

// Forgetting says that the transaction removes something from these pull requests, and its copies from any others.
func (b *Book) Forgetting(refs []model.Ref) {
	b.told.forgetting = true
	for _, ref := range refs {
		b.told.actions[ref] = Forgotten
	}
}

// Record brings the ledger up to date with the transaction that is about to be committed.
func (b *Book) Record() error {
	var written bool
	err := b.conn.Get(`SELECT 1 FROM written_pulls UNION ALL SELECT 1 FROM written_parts`, nil, &written)
	if err != nil || !written {
		return err
	}
	if b.run != nil {
		if _, err := b.run(); err != nil {
			return err
		}
	}
	if err := b.openParts(); err != nil {
		return err
	}
	if err := b.noteTouched(); err != nil {
		return err
	}
	refs, err := db.Refs(b.conn, `SELECT repo, number FROM written_pulls WHERE covered`)
	for i := 0; err == nil && i < len(refs) && b.run != nil; i++ {
		err = b.recordPull(refs[i])
	}
	if err != nil {
		return err
	}
	return b.conn.Script(forgetWritten)
}

// noteTouched keeps what the views showed of each pull request before this run first came near it. Only the end of the
// run can tell whether that has changed: one that was queued, read and found the same gets no row.
func (b *Book) noteTouched() error {
	refs, err := db.Refs(b.conn, `
		SELECT DISTINCT repo, number FROM written_pulls AS w
		WHERE NOT EXISTS (SELECT 1 FROM _touched WHERE repo = w.repo AND number = w.number) ORDER BY repo, number`)
	if err != nil {
		return err
	}
	return eachShown(b.committed, b.shown, refs, func(ref model.Ref, shown []byte) error {
		return b.conn.Exec(`INSERT INTO _touched VALUES (?, ?, ?, false)`, ref.Repo, ref.Number, shown)
	})
}

func (b *Book) recordPull(ref model.Ref) error {
	r, err := recordOf(b.conn, ref)
	if err != nil {
		return err
	}
	now, err := b.contents(b.conn, ref)
	action, wasTold := b.told.actions[ref]
	if err != nil || r.matches(now) && action != Repaired {
		return err
	}
	// Nothing is left to vouch for when a pull request is forgotten whole.
	if gone := action == Forgotten && len(now.checksums) == 0; !gone && !b.told.sound[ref] {
		before, err := b.contents(b.committed, ref)
		if err != nil {
			return err
		}
		if !r.matches(before) {
			return b.leaveBroken(ref, r, now)
		}
	}
	r.checksums = join(now.checksums)
	if r.covers(now) && action != Repaired {
		return r.store(b.conn, ref)
	}
	switch {
	case wasTold:
	case b.told.forgetting:
		action = Derived
	default:
		action = Saved
	}
	r.salt = newSalt()
	if err := r.store(b.conn, ref); err != nil {
		return err
	}
	return b.addRow(ref, action, now.digest(r.salt))
}

// leaveBroken keeps the last digest, so that check goes on failing. What is forgotten must not be guessed from that.
func (b *Book) leaveBroken(ref model.Ref, r record, now contents) error {
	if !slices.Contains(b.Broken, ref) {
		b.Broken = append(b.Broken, ref)
	}
	err := b.conn.Exec(`UPDATE _touched SET broken = true WHERE repo = ? AND number = ?`, ref.Repo, ref.Number)
	if err != nil || !b.told.forgetting {
		return err
	}
	known := r.known()
	r.salt = newSalt()
	r.checksums = join(slices.DeleteFunc(now.checksums, func(one checksum) bool { return known[one] == 0 }))
	if err := r.store(b.conn, ref); err != nil || b.told.actions[ref] != Forgotten {
		return err
	}
	return b.addRow(ref, Forgotten, r.digest)
}

// addRow gives a pull request its one row of this run.
func (b *Book) addRow(ref model.Ref, action Action, digest []byte) error {
	run, err := b.run()
	if err != nil {
		return err
	}
	var id int64
	earlier := Derived
	err = b.conn.Get(`SELECT id, action FROM _ledger WHERE repo = ? AND number = ? AND run = ?`,
		db.Args{ref.Repo, ref.Number, run}, &id, &earlier)
	if err != nil {
		return err
	}
	return b.conn.Exec(`
		INSERT OR REPLACE INTO _ledger (id, run, repo, number, action, digest) VALUES (nullif(?, 0), ?, ?, ?, ?, ?)`,
		id, run, ref.Repo, ref.Number, actions[max(slices.Index(actions, action), slices.Index(actions, earlier))],
		digest)
}

// addDerivedRows gives a row to each pull request that the views now show otherwise, although no source said so.
func (b *Book) addDerivedRows(run int64) error {
	refs, err := db.Refs(b.conn, `
		SELECT repo, number FROM _touched AS t
		WHERE NOT EXISTS (SELECT 1 FROM _ledger WHERE repo = t.repo AND number = t.number AND run = ?)
		ORDER BY repo, number`, run)
	if err != nil {
		return err
	}
	return eachShown(b.conn, b.shown, refs, func(ref model.Ref, now []byte) error {
		var before []byte
		var listed, renamed bool
		err := b.conn.Get(`
			SELECT shown, l.id IS NOT NULL, sealed_as IS NOT NULL FROM _touched
			LEFT JOIN _ledger AS l USING (repo, number)
			WHERE repo = ? AND number = ? ORDER BY run DESC, id DESC`, db.Args{ref.Repo, ref.Number},
			&before, &listed, &renamed)
		// The name that a repository has just given up gets no rows.
		if err != nil || bytes.Equal(before, now) && !renamed || now == nil && !listed {
			return err
		}
		r, err := recordOf(b.conn, ref)
		if err != nil {
			return err
		}
		return b.addRow(ref, Derived, r.digest)
	})
}

// ViewsChanged gives every pull request a row, since the views have been made anew.
func (b *Book) ViewsChanged() (err error) {
	if b.shown, err = shownQueries(b.conn); err != nil {
		return err
	}
	return b.conn.Exec(`
		INSERT INTO _touched SELECT repo, number, NULL, false FROM _pulls WHERE true
		ON CONFLICT DO UPDATE SET shown = NULL`)
}
