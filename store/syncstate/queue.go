package syncstate

import (
	"context"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Queue makes pull requests due. If marks are given, it stores them in the same transaction,
// so that a sync's position never moves past work that is not yet written down.
func (s *State) Queue(ctx context.Context, repo model.Repo, wants []model.Want, marks *model.Marks) error {
	return s.write(ctx, func(c *db.Conn) error {
		if err := s.Enqueue(c, repo, wants); err != nil || marks == nil {
			return err
		}
		return c.Exec(`UPDATE _repos SET marks = ? WHERE id = ?`, db.JSON(marks), repo.ID)
	})
}

// Enqueue makes pull requests due, within a transaction that the caller has begun.
func (s *State) Enqueue(c *db.Conn, repo model.Repo, wants []model.Want) error {
	for _, want := range wants {
		if s.forgotten(repo, want.Number) {
			continue
		}
		if err := AddDue(c, repo.Name, want); err != nil {
			return err
		}
	}
	return nil
}

// Fail records why a pull request could not be read. It is due from then on, but this run does not try it again.
func (s *State) Fail(ctx context.Context, ref model.Ref, cause error) error {
	return s.exec(ctx, `
		INSERT INTO _due (repo, number, cause, alone, failure) VALUES (?, ?, ?, 0, ?)
		ON CONFLICT DO UPDATE SET failure = excluded.failure`,
		ref.Repo, ref.Number, model.CauseRecheck, model.CleanText(cause.Error()))
}

// CountDue counts the pull requests that are due and have not failed in this run.
func (s *State) CountDue(repo model.Repo) (count int, err error) {
	err = s.conn.Get(`SELECT count(*) FROM _due WHERE repo = ? AND failure IS NULL`, db.Args{repo.Name}, &count)
	return count, err
}

// Due gives the newest pull requests that are due, up to limit. If only is not 0, it gives that one at most.
func (s *State) Due(repo model.Repo, only, limit int) ([]model.Want, error) {
	wants, err := db.All(s.conn, `
		SELECT number, cause, alone, coalesce(fingerprint, ''), coalesce(items, 0), coalesce(threads, 0)
		FROM _due WHERE repo = ?1 AND failure IS NULL AND ?2 IN (0, number)
		ORDER BY number DESC LIMIT ?3`, db.Args{repo.Name, only, limit},
		func(d *model.Want) db.Args {
			return db.Args{&d.Number, &d.Cause, &d.Alone, &d.Fingerprint, &d.Items, &d.Threads}
		})
	for i, want := range wants {
		// These are read from scratch, with the history of every text.
		if want.Cause == model.CauseNew || want.Cause == model.CauseAsked || want.Cause == model.CauseGap {
			continue
		}
		if err := s.describe(repo, &wants[i]); err != nil {
			return nil, err
		}
	}
	return wants, err
}

// describe adds what the archive knows of a pull request, which spares the collector some requests.
func (s *State) describe(repo model.Repo, want *model.Want) error {
	type edit struct {
		anchor string
		at     model.Time
	}
	// Only GraphQL gives the history of a text, so only a text that it has read has its history archived.
	key := db.Args{repo.Name, want.Number}
	edits, err := db.All(s.conn, `
		SELECT anchor, edited_at FROM _items
		WHERE repo = ?1 AND number = ?2 AND edited_at IS NOT NULL AND instr(',' || sources || ',', ',' || ?4 || ',')
		UNION ALL
		SELECT ?3, edited_at FROM _pulls, json_each(reads)
		WHERE repo = ?1 AND number = ?2 AND edited_at IS NOT NULL AND value ->> 'source' = ?4`,
		append(key, model.PullAnchor, model.GraphQL.String()), func(e *edit) db.Args {
			return db.Args{&e.anchor, &e.at}
		})
	if err != nil {
		return err
	}
	// The list that came short may have been a history.
	var short bool
	err = s.conn.Get(`SELECT 1 FROM _pull_gaps WHERE repo = ? AND number = ? AND reason = ?`,
		append(key, model.GapShort), &short)
	if err != nil {
		return err
	}
	if short {
		edits = nil
	}
	want.Edits = make(map[string]model.Time, len(edits))
	for _, e := range edits {
		want.Edits[e.anchor] = e.at
	}
	if want.Items != 0 {
		return nil
	}
	return s.conn.Get(`
		SELECT count(*) FILTER (WHERE kind <> 'review_comment') + 1, count(DISTINCT thread_id)
		FROM _items WHERE repo = ? AND number = ? AND gone_ms IS NULL`, key, &want.Items, &want.Threads)
}
