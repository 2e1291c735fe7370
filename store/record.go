package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// held is a pull request as the tables have it. Its record is nil if they do not.
type held struct {
	record *model.Record
	id     int64
	mark   mark
	items  map[string]*stored[itemRow] // by anchor
	hunks  map[string]int64
}

func loadNamed(s *session, ref model.Ref) (held, error) {
	repo, err := requireRepo(s, ref.Repo)
	if err != nil {
		return held{}, err
	}
	h, err := load(s, repo, ref.Number)
	if err == nil && h.record == nil {
		err = fmt.Errorf("%s is %w. If it is a pull request, `prarchive sync %s` adds it", ref, ErrNotFound, ref)
	}
	return h, err
}

func load(s *session, repo model.Repo, number int) (held, error) {
	ref := model.Ref{Repo: repo.Name, Number: number}
	pulls, err := pullsTable.load(s, ref)
	if err != nil || len(pulls) == 0 {
		return held{}, err
	}
	row := pulls[0].row
	r := &model.Record{Repo: repo, Pull: row.Pull, Reads: row.reads}
	r.Pull.Number = number
	if r.Pull.Labels, err = labelsTable.rows(s, ref); err != nil {
		return held{}, err
	}
	if r.Pull.Files, err = filesTable.rows(s, ref); err != nil {
		return held{}, err
	}
	if r.Revisions, err = revisionsTable.rows(s, ref); err != nil {
		return held{}, err
	}
	if r.Gaps, err = gapsTable.rows(s, ref); err != nil {
		return held{}, err
	}
	h := held{record: r, id: pulls[0].id, mark: row.mark}
	err = h.loadItems(s, ref)
	return h, err
}

func (h *held) loadItems(s *session, ref model.Ref) error {
	items, err := itemsTable.load(s, ref)
	if err != nil {
		return err
	}
	slices.SortFunc(items, func(a, b *stored[itemRow]) int {
		return cmp.Or(recordOrder(&a.row.Item, &b.row.Item), cmp.Compare(a.id, b.id))
	})
	h.items, h.hunks = make(map[string]*stored[itemRow], len(items)), map[string]int64{}
	h.record.Items = slices.Grow(h.record.Items, len(items))
	texts := map[int64]string{0: ""}
	for _, it := range items {
		if it.row.Hunk, err = h.loadHunk(s, it.row.hunk, texts); err != nil {
			return err
		}
		h.items[it.row.Anchor] = it
		h.record.Items = append(h.record.Items, it.row.Item)
	}
	return nil
}

// recordOrder is that of a record's items. SQLite would copy every text to sort them.
func recordOrder(a, b *model.Item) int {
	isComment := a.Kind == model.ReviewComment
	switch {
	case isComment != (b.Kind == model.ReviewComment):
		return lastIf(isComment)
	case a.Seq != b.Seq:
		return cmp.Compare(a.Seq, b.Seq)
	case (a.GoneAt != 0) != (b.GoneAt != 0):
		return lastIf(a.GoneAt != 0)
	case isComment:
		return cmp.Compare(a.ID, b.ID)
	}
	return cmp.Compare(a.OccurredAt, b.OccurredAt)
}

func lastIf(condition bool) int {
	if condition {
		return 1
	}
	return -1
}

// put makes the tables hold r, and touches only the rows that differ.
func (h *held) put(s *session, r *model.Record) error {
	ref, old := r.Ref(), cmp.Or(h.record, &model.Record{})
	row := pullRow{Pull: r.Pull, mark: h.mark, reads: r.Reads, apiRead: r.LastRead(model.APIs), derived: derive(r)}
	err := h.putSpans(s, r)
	if err != nil {
		return err
	}
	if h.record == nil {
		err = pullsTable.insert(s, ref, 1, func(int) *pullRow { return &row })
		h.id = s.direct.LastID()
	} else {
		err = pullsTable.update(s, h.id, &row)
	}
	if err != nil {
		return err
	}
	if err := replace(s, labelsTable, ref, old.Pull.Labels, distinct(r.Pull.Labels, func(l model.Label) string { return l.Name })); err != nil {
		return err
	}
	if err := replace(s, filesTable, ref, old.Pull.Files, distinct(r.Pull.Files, func(f model.File) string { return f.Path })); err != nil {
		return err
	}
	if err := replace(s, revisionsTable, ref, old.Revisions, r.Revisions); err != nil {
		return err
	}
	if err := replace(s, gapsTable, ref, old.Gaps, r.Gaps); err != nil {
		return err
	}
	return h.putItems(s, r)
}

func distinct[T any](rows []T, key func(T) string) []T {
	sorted := slices.SortedFunc(slices.Values(rows), func(a, b T) int { return cmp.Compare(key(a), key(b)) })
	return slices.CompactFunc(sorted, func(a, b T) bool { return key(a) == key(b) })
}

func (h *held) putItems(s *session, r *model.Record) error {
	hunks, err := h.putHunks(s, r.Items)
	if err != nil {
		return err
	}
	var added []*model.Item
	row := itemRow{repoID: r.Repo.ID}
	rowOf := func(it *model.Item) *itemRow {
		row.Item, row.hunk = *it, hunks[it.Hunk]
		return &row
	}
	for i := range r.Items {
		it := &r.Items[i]
		if _, ok := h.items[it.Anchor]; !ok {
			added = append(added, it)
		} else if err := updateItem(s, h.items[it.Anchor], rowOf(it)); err != nil {
			return err
		}
		delete(h.items, it.Anchor)
	}
	if err := itemsTable.insert(s, r.Ref(), len(added), func(i int) *itemRow { return rowOf(added[i]) }); err != nil {
		return err
	}
	for _, left := range h.items {
		if err := s.exec(`DELETE FROM _items WHERE id = ?`, left.id); err != nil {
			return err
		}
	}
	return nil
}

func updateItem(s *session, old *stored[itemRow], row *itemRow) error {
	if old.row == *row {
		return nil
	}
	// On a second read most rows differ only in when they were seen.
	for rank := range row.Origin {
		old.row.Origin[rank].Seen = row.Origin[rank].Seen
	}
	if old.row == *row {
		return s.exec(`UPDATE _items SET origin = ? WHERE id = ?`, encodeOrigin(&row.Origin), old.id)
	}
	return itemsTable.update(s, old.id, row)
}

// remove deletes every row of the pull request.
func (h *held) remove(s *session) error {
	ref := h.record.Ref()
	if err := errors.Join(s.unsettle(), h.putItems(s, &model.Record{})); err != nil {
		return err
	}
	for _, table := range pullTables {
		if err := s.exec(`DELETE FROM `+table+` WHERE repo = ? AND number = ?`, ref.Repo, ref.Number); err != nil {
			return err
		}
	}
	return nil
}
