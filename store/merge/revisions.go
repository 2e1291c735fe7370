package merge

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

type wording struct{ anchor, title, body string }

func wordingOf(r model.Revision) wording {
	if r.TitleOnly {
		return wording{anchor: r.Anchor, title: r.Subject}
	}
	return wording{anchor: r.Anchor, body: r.Body}
}

// mergeRevisions joins two histories. Where both know a wording, the side that names its editor
// has it from GitHub's own edit history, with every time that it stood, and is taken.
func mergeRevisions(a, b []model.Revision) []model.Revision {
	groups := map[wording][]model.Revision{}
	for _, side := range [][]model.Revision{a, b} {
		own := map[wording][]model.Revision{}
		for _, r := range side {
			own[wordingOf(r)] = append(own[wordingOf(r)], r)
		}
		for w, group := range own {
			if held := groups[w]; held == nil || fuller(group, held) {
				groups[w] = group
			}
		}
	}
	var all []model.Revision
	for _, group := range groups {
		all = append(all, group...)
	}
	return all
}

func fuller(a, b []model.Revision) bool {
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a[0].Editor.Login, b[0].Editor.Login), cmp.Compare(b[0].WrittenAt, a[0].WrittenAt)) > 0
}

// observe keeps a text that one read had and a later one has not.
func (m *merger) observe(r model.Revision) {
	if !slices.ContainsFunc(m.Revisions, func(held model.Revision) bool { return wordingOf(held) == wordingOf(r) }) {
		m.Revisions = append(m.Revisions, r)
	}
}

func (m *merger) finishRevisions() {
	m.Revisions = slices.DeleteFunc(m.Revisions, func(r model.Revision) bool {
		return r.TitleOnly && (r.Subject == m.Pull.Title || m.renamedFrom(r.Subject))
	})
	for i := range m.Revisions {
		if r := &m.Revisions[i]; r.Anchor == model.PullAnchor {
			r.ID = m.Pull.ID
			if !r.TitleOnly {
				r.Subject = m.TitleAt(r.WrittenAt)
			}
		}
	}
	slices.SortFunc(m.Revisions, func(a, b model.Revision) int {
		return cmp.Or(cmp.Compare(a.Anchor, b.Anchor), cmp.Compare(a.WrittenAt, b.WrittenAt), cmp.Compare(a.Body, b.Body), cmp.Compare(a.Subject, b.Subject))
	})
}

func (m *merger) renamedFrom(title string) bool {
	return slices.ContainsFunc(m.Items, func(it model.Item) bool { return it.Kind == model.Renamed && it.Prior == title })
}

type text struct {
	body     string
	editedAt model.Time
}

// editedAt dates the winning text. Where its source gives no date, an edit is dated by its first sight.
func editedAt(c contest, a, b text) model.Time {
	origin := c.a
	if c.secondWins(model.FieldBody) {
		a, b, origin = b, a, c.b
	}
	switch {
	case a.editedAt != "" || !c.rivals(model.FieldBody):
		return a.editedAt
	case a.body == b.body:
		return b.editedAt
	}
	return origin.Seen().Time()
}
