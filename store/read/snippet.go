package read

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Fragment is a piece of a snippet.
type Fragment struct {
	Text  string
	Match bool
}

// A snippet has about so many bytes before its first match, and in all.
const (
	lead   = 40
	length = 160
)

type place struct{ start, end int }

// Snippet cuts out the part of a text with the most matches, on one line.
func (q Words) Snippet(text string) (fragments []Fragment) {
	text = strings.Join(strings.Fields(text), " ")
	places := q.find(text)
	from, most := 0, 0
	for i, p := range places {
		near := 0
		for _, other := range places[i:min(len(places), i+len(q))] {
			if other.end <= p.start+length-lead {
				near++
			}
		}
		if near > most {
			from, most = boundary(text, p.start-lead), near
		}
	}
	to := boundary(text, from+length)
	add := func(piece string, match bool) {
		if piece != "" {
			fragments = append(fragments, Fragment{piece, match})
		}
	}
	if from > 0 {
		add("…", false)
	}
	for _, p := range places {
		if p.start >= from && p.end <= to {
			add(text[from:p.start], false)
			add(text[p.start:p.end], true)
			from = p.end
		}
	}
	add(text[from:to], false)
	if to < len(text) {
		add("…", false)
	}
	return fragments
}

// boundary moves a place back to the start of a word if one is near, or else of a character.
func boundary(text string, at int) int {
	if at <= 0 || at >= len(text) {
		return max(0, min(at, len(text)))
	}
	if space := strings.LastIndexByte(text[:at], ' '); at-space < 15 {
		return space + 1
	}
	for !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

func (q Words) find(text string) (places []place) {
	all := tokens(text)
	for _, t := range q {
		if !q.Indexed() {
			if at := strings.Index(text, t.text); at >= 0 {
				places = append(places, place{at, at + len(t.text)})
			}
			continue
		}
		wanted := tokens(t.text)
		for i := 0; i+len(wanted) <= len(all); i++ {
			if t.matches(wanted, all[i:i+len(wanted)]) {
				places = append(places, place{all[i].start, all[i+len(wanted)-1].end})
			}
		}
	}
	slices.SortFunc(places, func(a, b place) int { return a.start - b.start })
	return places
}

func (t term) matches(wanted, found []token) bool {
	for i, w := range wanted {
		if found[i].folded != w.folded &&
			(!t.prefix || i < len(wanted)-1 || !strings.HasPrefix(found[i].folded, w.folded)) {
			return false
		}
	}
	return true
}
