// Package rows turns the record of a pull request into rows and back: Load reads all its rows, and Write changes those
// that differ. It also keeps the rows of repositories and of the rules, and the search index.
package rows

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Stored is a pull request as the tables have it.
type Stored struct {
	Record *model.Record // nil if the archive does not have the pull request
	Sync   dataset.SyncState

	id    int64
	items map[string]*dataset.ItemRow // by anchor
	hunks map[int64]string            // by id
}

// Require loads a pull request by the current or a former name of its repository. It is an error if there is none.
func Require(c *db.Conn, ref model.Ref) (Stored, error) {
	repo, err := RequireRepo(c, ref.Repo)
	if err != nil {
		return Stored{}, err
	}
	s, err := Load(c, repo, ref.Number)
	if err == nil && s.Record == nil {
		return s, fmt.Errorf("%s is %w. If it is a pull request, `prarchive sync %s` adds it", ref, db.ErrNotFound, ref)
	}
	return s, err
}

// anyOrphans looks for any part of a record.
var anyOrphans = func() string {
	query := `SELECT 1 FROM _items WHERE repo = ?1 AND number = ?2`
	for _, t := range dataset.Tables {
		if t.Write != nil {
			query += ` UNION ALL SELECT 1 FROM ` + t.Name + ` WHERE repo = ?1 AND number = ?2`
		}
	}
	return query
}()

// Load reads all that the archive has of a pull request.
func Load(c *db.Conn, repo model.Repo, number int) (Stored, error) {
	ref := model.Ref{Repo: repo.Name, Number: number}
	pulls, err := dataset.PullRows.Load(c, ref)
	if err != nil {
		return Stored{}, err
	}
	// If the pull request's own row was deleted by hand, its other rows are loaded, so that the next read joins them.
	if len(pulls) == 0 {
		var orphans bool
		if err := c.Get(anyOrphans, db.Args{ref.Repo, number}, &orphans); err != nil || !orphans {
			return Stored{}, err
		}
		pulls = []dataset.PullRow{{}}
	}
	row := pulls[0]
	r := &model.Record{Repo: repo, Pull: row.Pull, Reads: row.Reads, EarlierProofs: row.EarlierProofs}
	r.Pull.Number = number
	if err := AddContext(c, r); err != nil {
		return Stored{}, err
	}
	for _, t := range dataset.Tables {
		if t.Load == nil {
			continue
		}
		if err := t.Load(c, r); err != nil {
			return Stored{}, err
		}
	}
	s := Stored{
		Record: r, Sync: row.SyncState, id: row.RowID, items: map[string]*dataset.ItemRow{}, hunks: map[int64]string{},
	}
	if err := s.loadItems(c, ref); err != nil {
		return s, err
	}
	return s, dataset.LoadAround(c, r)
}

// AddContext gives a record what it needs to know from outside its own rows.
func AddContext(c *db.Conn, r *model.Record) (err error) {
	if r.FormerNames, err = FormerNames(c, r.Repo); err != nil {
		return err
	}
	rules, err := Rules(c)
	r.Rules = rules.For(append(slices.Clip(r.FormerNames), r.Repo.Name)...)
	return err
}

func (s Stored) loadItems(c *db.Conn, ref model.Ref) error {
	items, err := dataset.ItemRows.Load(c, ref)
	if err != nil {
		return err
	}
	slices.SortFunc(items, func(a, b dataset.ItemRow) int {
		return cmp.Or(compareItems(&a.Item, &b.Item), cmp.Compare(a.RowID, b.RowID))
	})
	s.Record.Items = make([]model.Item, len(items))
	for i := range items {
		row := &items[i]
		if row.Hunk, err = s.loadHunk(c, row.HunkAt); err != nil {
			return err
		}
		s.items[row.Anchor], s.Record.Items[i] = row, row.Item
	}
	return nil
}

// compareItems gives the order of a record: the timeline by seq, with each vanished item after the row whose seq
// it shares, and then the review comments.
func compareItems(a, b *model.Item) int {
	isComment := a.Kind == model.ReviewComment
	switch {
	case isComment != (b.Kind == model.ReviewComment):
		return lastIf(isComment)
	case a.Seq != b.Seq:
		return cmp.Compare(a.Seq, b.Seq)
	case isComment:
		return cmp.Compare(a.ID, b.ID)
	case (a.GoneAt != 0) != (b.GoneAt != 0):
		return lastIf(a.GoneAt != 0)
	}
	return cmp.Compare(a.OccurredAt, b.OccurredAt)
}

func lastIf(condition bool) int {
	if condition {
		return 1
	}
	return -1
}

// HasDuplicates reports whether the tables hold an item twice, which only damage can cause.
func (s Stored) HasDuplicates() bool { return len(s.items) != len(s.Record.Items) }
