package store

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/direct"
	"github.com/prarchive/prarchive/store/model"
)

// hunkRef is a row of _hunks, or so many bytes from its start.
type hunkRef struct {
	id     int64
	length int // 0 for all of it
}

func (h *held) loadHunk(s *session, ref hunkRef, texts map[int64]string) (string, error) {
	hunk, ok := texts[ref.id]
	if !ok {
		err := s.scan(`SELECT hunk FROM _hunks WHERE id = ?`, args{ref.id}, func(row []direct.Cell) error {
			hunk = string(row[0].Bytes)
			return nil
		})
		if err != nil {
			return "", err
		}
		texts[ref.id], h.hunks[hunk] = hunk, ref.id
	}
	if ref.length > 0 && ref.length < len(hunk) {
		return hunk[:ref.length], nil
	}
	return hunk, nil
}

// putHunks stores the items' hunks, and removes those that are no longer used.
func (h *held) putHunks(s *session, items []model.Item) (map[string]hunkRef, error) {
	var texts []string
	for i := range items {
		if items[i].Hunk != "" {
			texts = append(texts, items[i].Hunk)
		}
	}
	slices.Sort(texts)
	refs := make(map[string]hunkRef, len(texts))
	var longest string
	var id int64
	// In this order a text comes right after those that start with it.
	for _, text := range slices.Backward(slices.Compact(texts)) {
		if strings.HasPrefix(longest, text) {
			refs[text] = hunkRef{id, len(text)}
			continue
		}
		if longest, id = text, h.hunks[text]; id == 0 {
			if err := s.exec(`INSERT INTO _hunks (hunk) VALUES (?)`, text); err != nil {
				return nil, err
			}
			id = s.direct.LastID()
		}
		delete(h.hunks, text)
		refs[text] = hunkRef{id: id}
	}
	for _, unused := range h.hunks {
		if err := s.exec(`DELETE FROM _hunks WHERE id = ?`, unused); err != nil {
			return nil, err
		}
	}
	return refs, nil
}
