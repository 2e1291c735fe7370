package rows

import (
	"maps"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

func (s Stored) loadHunk(c *db.Conn, ref dataset.HunkRef) (string, error) {
	hunk, loaded := s.hunks[ref.ID]
	if !loaded && ref.ID != 0 {
		if err := c.Get(`SELECT hunk FROM _hunks WHERE id = ?`, db.Args{ref.ID}, &hunk); err != nil {
			return "", err
		}
		s.hunks[ref.ID] = hunk
	}
	if ref.Length > 0 && ref.Length < len(hunk) {
		return hunk[:ref.Length], nil
	}
	return hunk, nil
}

// writeHunks stores the items' hunks, removes those that are no longer used, and gives the place of each.
func (s Stored) writeHunks(c *db.Conn, items []model.Item) (refs map[string]dataset.HunkRef, err error) {
	refs = map[string]dataset.HunkRef{}
	for i := range items {
		refs[items[i].Hunk] = dataset.HunkRef{}
	}
	delete(refs, "")
	unused := map[string]int64{}
	for id, hunk := range s.hunks {
		unused[hunk] = id
	}
	longest := ""
	// In descending order, a hunk comes right after the longer ones that start with it.
	for _, hunk := range slices.Backward(slices.Sorted(maps.Keys(refs))) {
		if strings.HasPrefix(longest, hunk) {
			refs[hunk] = dataset.HunkRef{ID: refs[longest].ID, Length: len(hunk)}
			continue
		}
		id, stored := unused[hunk]
		if !stored {
			if id, err = c.Insert(`INSERT INTO _hunks (hunk) VALUES (?)`, hunk); err != nil {
				return nil, err
			}
		}
		delete(unused, hunk)
		longest, refs[hunk] = hunk, dataset.HunkRef{ID: id}
	}
	for _, id := range unused {
		if err := c.Exec(`DELETE FROM _hunks WHERE id = ?`, id); err != nil {
			return nil, err
		}
	}
	return refs, nil
}
