package rows

import (
	"cmp"
	"maps"
	"slices"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Write makes the tables hold a record in place of what was loaded, together with s.Sync and the derived values.
func (s Stored) Write(c *db.Conn, r *model.Record) (err error) {
	ref, old := r.Ref(), cmp.Or(s.Record, &model.Record{})
	row := dataset.PullRow{
		RowID: s.id, Pull: r.Pull, SyncState: s.Sync,
		Reads: r.Reads, EarlierProofs: r.EarlierProofs, APIReadAt: r.LastAPIRead(),
	}
	if s.id == 0 {
		s.id, err = dataset.PullRows.Insert(c, ref, &row)
	} else {
		err = dataset.PullRows.Update(c, &row)
	}
	if err != nil {
		return err
	}
	r.Pull.Labels = distinct(r.Pull.Labels, func(l model.Label) string { return l.Name })
	r.Pull.Files = distinct(r.Pull.Files, func(f model.File) string { return f.Path })
	for _, t := range dataset.Tables {
		if t.Write == nil {
			continue
		}
		if err := t.Write(c, old, r); err != nil {
			return err
		}
	}
	if err := s.writeItems(c, r); err != nil {
		return err
	}
	if err := dataset.LoadAround(c, r); err != nil {
		return err
	}
	return s.writeDerived(c, r)
}

// distinct sorts rows by their key in the table, and keeps one row for each key.
func distinct[T any](rows []T, key func(T) string) []T {
	sorted := slices.SortedFunc(slices.Values(rows), func(a, b T) int { return cmp.Compare(key(a), key(b)) })
	return slices.CompactFunc(sorted, func(a, b T) bool { return key(a) == key(b) })
}

// writeItems changes items one by one, because the search index refers to them by their ids.
func (s Stored) writeItems(c *db.Conn, r *model.Record) error {
	hunks, err := s.writeHunks(c, r.Items)
	if err != nil {
		return err
	}
	left := maps.Clone(s.items)
	var row dataset.ItemRow
	for i := range r.Items {
		row = dataset.ItemRow{RepoID: r.Repo.ID, Item: r.Items[i], HunkAt: hunks[r.Items[i].Hunk]}
		if old, ok := left[row.Anchor]; ok {
			row.RowID = old.RowID
			if row != *old {
				err = dataset.ItemRows.Update(c, &row)
			}
		} else {
			_, err = dataset.ItemRows.Insert(c, r.Ref(), &row)
		}
		if err != nil {
			return err
		}
		delete(left, row.Anchor)
	}
	for _, row := range left {
		if err := c.Exec(`DELETE FROM _items WHERE id = ?`, row.RowID); err != nil {
			return err
		}
	}
	return nil
}

// Delete removes every row of the pull request.
func (s Stored) Delete(c *db.Conn) error {
	if _, err := s.writeHunks(c, nil); err != nil {
		return err
	}
	ref := s.Record.Ref()
	if err := judging(c, ref, func() error { return deleteRows(c, ref) }); err != nil {
		return err
	}
	return MarkChanged(c, ref.Repo)
}

func deleteRows(c *db.Conn, ref model.Ref) error {
	for _, table := range dataset.TablesOf(dataset.OfPull) {
		if err := c.Exec(`DELETE FROM `+table+` WHERE repo = ? AND number = ?`, ref.Repo, ref.Number); err != nil {
			return err
		}
	}
	return nil
}
