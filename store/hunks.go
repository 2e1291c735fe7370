package store

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/prarchive/prarchive/store/direct"
	"github.com/prarchive/prarchive/store/model"
)

// hunkRef is a row of _hunks, or so many characters from its start.
type hunkRef struct {
	id     int64
	length int // 0 for all of it
}

type hunkText struct {
	text  string
	ascii bool
}

func (h *held) loadHunk(s *session, ref hunkRef, texts map[int64]hunkText) (string, error) {
	hunk, ok := texts[ref.id]
	if !ok {
		err := s.scan(`SELECT hunk FROM _hunks WHERE id = ?`, args{ref.id}, func(row []direct.Cell) error {
			hunk = hunkText{string(row[0].Bytes), utf8.RuneCount(row[0].Bytes) == len(row[0].Bytes)}
			return nil
		})
		if err != nil {
			return "", err
		}
		texts[ref.id], h.hunks[hunk.text] = hunk, ref.id
	}
	return hunk.start(ref.length), nil
}

// start gives so many characters, or all for 0.
func (h hunkText) start(characters int) string {
	if characters <= 0 || characters >= len(h.text) {
		return h.text
	}
	if h.ascii {
		return h.text[:characters]
	}
	for at := range h.text {
		if characters--; characters < 0 {
			return h.text[:at]
		}
	}
	return h.text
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
			refs[text] = hunkRef{id, utf8.RuneCountInString(text)}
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
