package rows

import (
	"maps"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// hunkRef points to a diff hunk. Every comment of a thread repeats its hunk, and threads in the same hunk each have
// its start, up to their own line. So the table _hunks stores only the longest, and a comment uses so many bytes of it.
type hunkRef struct {
	id     int64
	length int // 0 for all of it
}

func (s Stored) loadHunk(c *db.Conn, ref hunkRef) (string, error) {
	hunk, loaded := s.hunks[ref.id]
	if !loaded && ref.id != 0 {
		if err := c.Get(`SELECT hunk FROM _hunks WHERE id = ?`, db.Args{ref.id}, &hunk); err != nil {
			return "", err
		}
		s.hunks[ref.id] = hunk
	}
	if ref.length > 0 && ref.length < len(hunk) {
		return hunk[:ref.length], nil
	}
	return hunk, nil
}

// writeHunks stores the items' hunks, removes those that are no longer used, and gives the place of each.
func (s Stored) writeHunks(c *db.Conn, items []model.Item) (refs map[string]hunkRef, err error) {
	refs = map[string]hunkRef{}
	for i := range items {
		refs[items[i].Hunk] = hunkRef{}
	}
	delete(refs, "")
	unused := map[string]int64{}
	for id, hunk := range s.hunks {
		unused[hunk] = id
	}
	longest := ""
	// In this order, a hunk comes right after the longer ones that start with it.
	for _, hunk := range slices.Backward(slices.Sorted(maps.Keys(refs))) {
		if strings.HasPrefix(longest, hunk) {
			refs[hunk] = hunkRef{refs[longest].id, len(hunk)}
			continue
		}
		id, stored := unused[hunk]
		if !stored {
			if id, err = c.Insert(`INSERT INTO _hunks (hunk) VALUES (?)`, hunk); err != nil {
				return nil, err
			}
		}
		delete(unused, hunk)
		longest, refs[hunk] = hunk, hunkRef{id: id}
	}
	for _, id := range unused {
		if err := c.Exec(`DELETE FROM _hunks WHERE id = ?`, id); err != nil {
			return nil, err
		}
	}
	return refs, nil
}
