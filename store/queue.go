package store

import (
	"context"

	"github.com/prarchive/prarchive/store/model"
)

// Queue makes pull requests due. In the same transaction it stores marks, if they are given,
// so that a watermark never moves past work that is not yet written down.
func (w *Writer) Queue(ctx context.Context, repo model.Repo, wants []model.Want, marks *model.Marks) error {
	return w.write(ctx, func(s *session) error {
		for _, want := range wants {
			if w.Forgotten(repo, want.Number) {
				continue
			}
			if err := enqueue(s, repo.Name, want); err != nil {
				return err
			}
		}
		if marks == nil {
			return nil
		}
		return s.exec(`UPDATE _repos SET marks = nullif(?, '') WHERE id = ?`, encodeJSON(marks), repo.ID)
	})
}

func enqueue(s *session, repo string, want model.Want) error {
	return s.exec(`
		INSERT INTO _due (repo, number, cause, alone, fingerprint, items, threads)
		VALUES (?, ?, ?, ?, nullif(?, ''), nullif(?, 0), nullif(?, 0))
		ON CONFLICT DO UPDATE SET
			alone = max(alone, excluded.alone),
			fingerprint = coalesce(excluded.fingerprint, fingerprint),
			items = coalesce(excluded.items, items),
			threads = coalesce(excluded.threads, threads)`,
		repo, want.Number, want.Cause, want.Alone, want.Fingerprint, want.Items, want.Threads)
}

// enqueueAccount queues every pull request that still shows an account as it was before a rename or a deletion.
func enqueueAccount(s *session, was model.Account) error {
	return s.exec(`
		INSERT OR IGNORE INTO _due (repo, number, cause, alone)
		SELECT repo, number, ?3, 0 FROM _pulls
		WHERE gone_ms IS NULL AND (repo, number) IN (
			SELECT repo, number FROM _items WHERE actor_id = ?1 AND actor = ?2 COLLATE BINARY AND gone_ms IS NULL
			UNION SELECT repo, number FROM _pulls WHERE author_id = ?1 AND author = ?2 COLLATE BINARY)`,
		was.ID, was.Login, model.CauseChanged)
}

func dequeue(s *session, ref model.Ref) error {
	return s.exec(`DELETE FROM _due WHERE repo = ? AND number = ?`, ref.Repo, ref.Number)
}

// Fail leaves a pull request due, and out of this run's queue.
func (w *Writer) Fail(ctx context.Context, ref model.Ref, cause error) error {
	return w.write(ctx, func(s *session) error {
		return s.exec(`UPDATE _due SET failure = ? WHERE repo = ? AND number = ?`, model.CleanText(cause.Error()), ref.Repo, ref.Number)
	})
}

// CountDue counts the pull requests that are due and have not failed in this run.
func (w *Writer) CountDue(repo model.Repo) (count int, err error) {
	err = w.session.get(`SELECT count(*) FROM _due WHERE repo = ? AND failure IS NULL`, args{repo.Name}, &count)
	return count, err
}

// Due gives the newest pull requests that are due, up to limit. If only is not 0, it gives that one at most.
func (w *Writer) Due(repo model.Repo, only, limit int) ([]model.Want, error) {
	wants, err := all(w.session, `
		SELECT number, cause, alone, coalesce(fingerprint, ''), coalesce(items, 0), coalesce(threads, 0)
		FROM _due WHERE repo = ?1 AND failure IS NULL AND ?2 IN (0, number)
		ORDER BY number DESC LIMIT ?3`, args{repo.Name, only, limit},
		func(d *model.Want) args {
			return args{&d.Number, &d.Cause, &d.Alone, &d.Fingerprint, &d.Items, &d.Threads}
		})
	for i := 0; i < len(wants) && err == nil; i++ {
		if cause := wants[i].Cause; cause != model.CauseNew && cause != model.CauseAsked && cause != model.CauseGap {
			err = w.describe(repo, &wants[i])
		}
	}
	return wants, err
}

// describe adds what the archive knows of a pull request, which spares the collector some requests.
func (w *Writer) describe(repo model.Repo, want *model.Want) error {
	type edit struct {
		anchor string
		at     model.Time
	}
	key := args{repo.Name, want.Number}
	edits, err := all(w.session, `
		SELECT anchor, edited_at FROM _items WHERE repo = ?1 AND number = ?2 AND edited_at IS NOT NULL AND sources LIKE '%graphql%'
		UNION ALL
		SELECT ?3, edited_at FROM _pulls WHERE repo = ?1 AND number = ?2 AND edited_at IS NOT NULL AND reads LIKE '%graphql%'`,
		append(key, model.PullAnchor), func(e *edit) args { return args{&e.anchor, &e.at} })
	if err != nil {
		return err
	}
	want.Edits = make(map[string]model.Time, len(edits))
	for _, e := range edits {
		want.Edits[e.anchor] = e.at
	}
	if want.Items != 0 {
		return nil
	}
	return w.session.get(`
		SELECT count(*) FILTER (WHERE kind <> 'review_comment') + 1, count(DISTINCT thread_id)
		FROM _items WHERE repo = ? AND number = ? AND gone_ms IS NULL`, key, &want.Items, &want.Threads)
}
