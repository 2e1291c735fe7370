package merge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// place names one text of a pull request: its title, its description, or the body of an item.
type place struct {
	anchor string
	field  model.Field
}

// text points into a row at one of its texts and at what is known about it.
type text struct {
	place
	value    *string
	editedAt *model.Time
	since    *model.Instant
	rank     model.Rank
	spoken   model.Instant
	// row describes the row, as a revision of its first wording would.
	row model.Revision
}

// textsOf lists the texts of a record that people can edit and that some source has spoken of.
func textsOf(r *model.Record) []text {
	p := &r.Pull
	texts := []text{{
		place{model.PullAnchor, model.FieldSubject}, &p.Title, new(model.Time), new(model.Instant),
		p.Origin.RankOf(model.FieldSubject), p.FieldTimes.Of(model.FieldSubject, p.Origin),
		model.Revision{Anchor: model.PullAnchor, Kind: model.PullRequest, TitleOnly: true},
	}, {
		place{model.PullAnchor, model.FieldBody}, &p.Body, &p.EditedAt, &p.BodySince,
		p.Origin.RankOf(model.FieldBody), p.FieldTimes.Of(model.FieldBody, p.Origin),
		model.Revision{Anchor: model.PullAnchor, Kind: model.PullRequest, WrittenAt: p.CreatedAt},
	}}
	for i := range r.Items {
		if it := &r.Items[i]; it.Kind.Info().Text {
			texts = append(texts, text{
				place{it.Anchor, model.FieldBody}, &it.Body, &it.EditedAt, &it.BodySince,
				it.Origin.RankOf(model.FieldBody), it.FieldTimes.Of(model.FieldBody, it.Origin),
				model.Revision{Anchor: it.Anchor, Kind: it.Kind, ID: it.ID, WrittenAt: it.OccurredAt},
			})
		}
	}
	return slices.DeleteFunc(texts, func(t text) bool { return t.rank == model.NoRank })
}

// mergeTexts gathers every wording that either record has seen. Each text gets the latest wording of its highest rank,
// and the wordings that were replaced become revisions.
func (m *merger) mergeTexts() {
	seen := map[place][]model.Wording{}
	for _, r := range []*model.Record{m.stored, m.incoming} {
		for at, wordings := range wordingsOf(r) {
			for _, w := range wordings {
				seen[at] = addWording(seen[at], w)
			}
		}
	}
	history := mergeHistories(m.stored.Revisions, m.incoming.Revisions)
	for _, t := range textsOf(m.Record) {
		wordings := seen[t.place]
		if len(wordings) == 0 {
			continue
		}
		slices.SortFunc(wordings, compareWordings)
		last := len(wordings) - 1
		*t.value, *t.editedAt, *t.since = wordings[last].Text, editedAt(wordings), 0
		if wordings[last].First != t.spoken {
			*t.since = wordings[last].First
		}
		history[t.place] = m.addObserved(history[t.place], t, wordings)
		// If a rank has seen only one wording, the row has it, and it needs no entry of its own.
		if last == 0 || wordings[last-1].Rank != t.rank {
			wordings = wordings[:last]
		}
		m.Wordings = append(m.Wordings, wordings...)
	}
	m.finishRevisions(history)
}

// wordingsOf gives the wordings of each text of a record, including those that the rows stand for.
func wordingsOf(r *model.Record) map[place][]model.Wording {
	all := map[place][]model.Wording{}
	for _, w := range r.Wordings {
		all[place{w.Anchor, w.Field}] = append(all[place{w.Anchor, w.Field}], w)
	}
	for _, t := range textsOf(r) {
		if !slices.ContainsFunc(all[t.place], func(w model.Wording) bool { return w.Rank == t.rank }) {
			all[t.place] = append(all[t.place], model.Wording{
				Anchor: t.anchor, Field: t.field, Rank: t.rank, Text: *t.value, EditedAt: *t.editedAt,
				First: cmp.Or(*t.since, t.spoken), Last: t.spoken,
			})
		}
	}
	return all
}

// addWording adds a wording to a list, or extends the period of the same wording there.
func addWording(list []model.Wording, w model.Wording) []model.Wording {
	i := slices.IndexFunc(list, func(known model.Wording) bool {
		return known.Rank == w.Rank && sameText(known.Text, w.Text)
	})
	if i < 0 {
		return append(list, w)
	}
	earlier, later := list[i], w
	if compareWordings(earlier, later) > 0 {
		earlier, later = later, earlier
	}
	later.First, later.EditedAt = min(earlier.First, later.First), cmp.Or(later.EditedAt, earlier.EditedAt)
	if w.Field == model.FieldSubject {
		later.First = later.Last // A row does not keep when its title was first seen, and an earlier title has no date.
	}
	list[i] = later
	return list
}

// compareWordings puts the wording that counts last.
func compareWordings(a, b model.Wording) int {
	return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Last, b.Last), cmp.Compare(a.EditedAt, b.EditedAt),
		cmp.Compare(a.Text, b.Text))
}

// sameText ignores line endings and final newlines, which tools change when they save a text.
func sameText(a, b string) bool {
	plain := func(text string) string { return strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n") }
	return plain(a) == plain(b)
}

// editedAt dates the last of some sorted wordings. Pages never say when a text was edited, and REST does not for
// a description or a review. Such an edit is dated by when we first saw its result.
func editedAt(wordings []model.Wording) model.Time {
	last := len(wordings) - 1
	current := wordings[last]
	switch {
	case current.EditedAt != "" || last == 0 || wordings[last-1].Rank != current.Rank:
		return current.EditedAt
	case current.First < wordings[last-1].Last:
		// The text was changed and then changed back, at some time after the other wording was last seen.
		return min(wordings[last-1].Last.Time().Add(time.Second), current.Last.Time())
	}
	return current.First.Time()
}
