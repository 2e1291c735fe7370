package merge

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/prarchive/prarchive/store/model"
)

// revisionText gives what a revision is an earlier version of, and its wording.
func revisionText(r model.Revision) (place, string) {
	if r.TitleOnly {
		return place{r.Anchor, model.FieldSubject}, r.Subject
	}
	return place{r.Anchor, model.FieldBody}, r.Body
}

// mergeHistories joins the revisions that sources have given, and leaves out the observed ones.
// A text that was changed back and forth has several revisions with one wording. Where both sides know a wording,
// the side that knows more about it is taken.
func mergeHistories(a, b []model.Revision) map[place][]model.Revision {
	type key struct {
		place
		wording string
	}
	best := map[key][]model.Revision{}
	for _, revisions := range [][]model.Revision{a, b} {
		groups := map[key][]model.Revision{}
		for _, r := range revisions {
			at, wording := revisionText(r)
			if !r.Observed {
				groups[key{at, wording}] = append(groups[key{at, wording}], r)
			}
		}
		for k, group := range groups {
			if best[k] == nil || knowsMore(group, best[k]) {
				best[k] = group
			}
		}
	}
	history := map[place][]model.Revision{}
	for k, group := range best {
		history[k.place] = append(history[k.place], group...)
	}
	return history
}

func knowsMore(a, b []model.Revision) bool {
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a[0].Editor.Login, b[0].Editor.Login),
		cmp.Compare(b[0].WrittenAt, a[0].WrittenAt)) > 0
}

// addObserved adds a revision for each wording that a later read of the same rank has replaced, unless
// GitHub's history has it already. A difference between a page and an API is usually just another spelling,
// so it needs more evidence to count as an edit.
func (m *merger) addObserved(history []model.Revision, t text, wordings []model.Wording) []model.Revision {
	// The highest rank goes first, so that its spelling is the one that is kept.
	for i, w := range slices.Backward(wordings) {
		replaced, original := false, true
		for j, other := range wordings {
			if j != i && other.Rank == w.Rank {
				replaced = replaced || j > i || other.Last > w.First
				original = original && (other.First > w.First || other.First == w.First && j > i)
			}
		}
		if !replaced && !m.editedSincePage(history, t, w) || m.accountedFor(history, t, w) {
			continue
		}
		r := t.row
		r.Observed = true
		switch {
		case r.TitleOnly:
			r.Subject = w.Text
		// If the edit is dated after this wording was first seen, the text was changed and later changed back.
		case w.EditedAt != "" && w.EditedAt.Instant() <= w.First:
			r.Body, r.WrittenAt = w.Text, w.EditedAt
		case original:
			r.Body = w.Text
		default:
			r.Body, r.WrittenAt = w.Text, w.First.Time()
		}
		history = append(history, r)
	}
	return history
}

// editedSincePage reports whether a page's wording is one that the API has since shown replaced,
// and whose history lacks it.
func (m *merger) editedSincePage(history []model.Revision, t text, w model.Wording) bool {
	if w.Rank != model.PageRank || t.rank != model.APIRank || t.field != model.FieldBody || t.spoken <= w.Last {
		return false
	}
	if slices.ContainsFunc(history,
		func(r model.Revision) bool { return !r.Observed && r.WrittenAt.Instant() <= w.Last }) {
		return false
	}
	edited := t.editedAt.Instant() > w.Last
	it := m.byAnchor[t.anchor]
	if edited && m.LastRead(model.Capture) >= w.Last && (it == nil || it.Sources&model.Capture != 0) {
		return true
	}
	// A saved page has no date of its own, and REST does not say when a description or a review was edited.
	undated := *t.editedAt == "" && (t.row.Kind == model.PullRequest || t.row.Kind == model.Reviewed)
	return (edited || undated) && hasOtherWords(w.Text, *t.value)
}

// madeByPage matches what a page's spelling of a text has that the author need not have typed: addresses, references,
// and a block's language.
var madeByPage = regexp.MustCompile(`\S*(?:://|[#@])\S*|\x60{3}.*`)

// hasOtherWords reports whether a page's wording has a word that is nowhere in the API's.
func hasOtherWords(page, api string) bool {
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsNumber(r)
		})
	}
	// A page shortens hashes, so only the start of a word is compared. It also numbers lists afresh.
	const start = 7
	known := map[string]bool{}
	for _, word := range words(api) {
		known[word], known[word[:min(len(word), start)]] = true, true
	}
	return slices.ContainsFunc(words(madeByPage.ReplaceAllString(page, " ")), func(word string) bool {
		return !known[word] && (len(word) > 2 || strings.ContainsFunc(word, unicode.IsLetter))
	})
}

// accountedFor reports whether a replaced wording needs no revision of its own.
func (m *merger) accountedFor(history []model.Revision, t text, w model.Wording) bool {
	same, known := sameText, []string{}
	if w.Rank < t.rank {
		// GraphQL says of every text whether it was ever edited. If it was not, two pages only spelled it differently.
		if t.field == model.FieldBody && *t.editedAt == "" && len(history) == 0 && m.seenByGraphQL(t, w.Last) {
			return true
		}
		same, known = sameLetters, append(known, *t.value)
	}
	for _, r := range history {
		_, wording := revisionText(r)
		known = append(known, wording)
	}
	if t.field == model.FieldSubject {
		known = append(known, m.titles()...)
	}
	return slices.ContainsFunc(known, func(text string) bool { return same(text, w.Text) })
}

func (m *merger) seenByGraphQL(t text, since model.Instant) bool {
	it := m.byAnchor[t.anchor]
	return min(m.LastRead(model.GraphQL), t.spoken) >= since && (it == nil || it.Sources&model.GraphQL != 0)
}

// sameLetters ignores spaces and punctuation, in which a page's spelling of Markdown differs from the API's.
func sameLetters(a, b string) bool {
	other := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.Is(unicode.So, r) }
	return strings.Join(strings.FieldsFunc(a, other), "") == strings.Join(strings.FieldsFunc(b, other), "")
}

// titles lists the titles that need no revision: the current one, and those that a renamed event holds.
func (m *merger) titles() []string {
	titles := []string{m.Pull.Title}
	for i := range m.Items {
		if m.Items[i].Kind == model.Renamed {
			titles = append(titles, m.Items[i].Prior)
		}
	}
	return titles
}

func (m *merger) finishRevisions(history map[place][]model.Revision) {
	titles := m.titles()
	renames := &model.Record{Pull: m.Pull}
	for i := range m.Items {
		if m.Items[i].Kind == model.Renamed {
			renames.Items = append(renames.Items, m.Items[i])
		}
	}
	for _, r := range slices.Concat(slices.Collect(maps.Values(history))...) {
		if r.TitleOnly && slices.Contains(titles, r.Subject) {
			continue
		}
		if r.Anchor == model.PullAnchor {
			r.ID = m.Pull.ID
		}
		if r.Anchor == model.PullAnchor && !r.TitleOnly {
			r.Subject = renames.TitleAt(r.WrittenAt)
		}
		m.Revisions = append(m.Revisions, r)
	}
	slices.SortFunc(m.Revisions, func(a, b model.Revision) int {
		return cmp.Or(cmp.Compare(a.Anchor, b.Anchor), cmp.Compare(a.WrittenAt, b.WrittenAt),
			cmp.Compare(a.Body, b.Body), cmp.Compare(a.Subject, b.Subject))
	})
}
