package merge

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// Phrases gives what a copy of some removed texts would hold, and the part of that which code is searched for.
//
// A text that the user named may be a secret, so even copies that are older than it count. With an account's texts,
// quotations and older copies are other people's words, and stay.
func Phrases(removed []Removed) (all, named PhraseSet) {
	all, named = PhraseSet{}, PhraseSet{}
	for _, r := range removed {
		if r.Named {
			all.Add(r.Text, "")
			named.Add(r.Text, "")
		} else {
			all.Add(WithoutQuotes(r.Text), r.At)
		}
	}
	return all, named
}

var quotation = regexp.MustCompile(`(?m)^[ \t]*>[^\r\n]*`)

// WithoutQuotes empties the lines of a text that are marked as a quotation.
func WithoutQuotes(text string) string { return quotation.ReplaceAllString(text, ">") }

// LineAnchors gives the anchors of some lines of a commit's message.
func LineAnchors(sha string, lines []int) (anchors []string) {
	for _, line := range lines {
		anchors = append(anchors, fmt.Sprintf("%s%s:%d", model.MessagePrefix, sha, line))
	}
	return anchors
}

func (f *forgetter) addCopy(anchors ...string) {
	for _, anchor := range anchors {
		f.copies = append(f.copies, model.Tombstone{
			Repo: model.Repo{ID: f.Repo.ID, Name: f.Repo.Name}, Number: f.Pull.Number, Anchor: anchor,
		})
	}
}

// findCopies looks for the removed texts in the record's commit messages, hunks and quotations.
func (f *forgetter) findCopies() {
	if len(f.removed) == 0 {
		return
	}
	all, named := Phrases(f.removed)
	inQuotes := func(anchor, text string) {
		if len(all.Lines(strings.Join(quotation.FindAllString(text, -1), "\n"), "")) > 0 {
			f.addCopy(model.QuotesPrefix + anchor)
		}
	}
	hunks := map[string]bool{}
	for i := range f.Items {
		it := &f.Items[i]
		for _, m := range MessagesIn(it) {
			if lines := all.Lines(m.Text, it.OccurredAt); len(lines) > 0 && m.SHA != "" {
				if it.Origin.RankOf(model.FieldBody) < model.APIRank {
					lines = []int{0} // A page breaks the lines elsewhere.
				}
				f.addCopy(LineAnchors(m.SHA, lines)...)
			}
		}
		if !hunks[it.Hunk] && len(named.Lines(it.Hunk, "")) > 0 {
			f.addCopy(model.CodePrefix + it.Path)
		}
		hunks[it.Hunk] = true
		if it.Kind.Info().Text {
			inQuotes(it.Anchor, it.Body)
		}
	}
	inQuotes(model.PullAnchor, f.Pull.Body)
	for _, r := range f.Revisions {
		inQuotes(r.Anchor, r.Body)
	}
}

// CodeForgotten reports whether a file's code is forgotten, given a pull request's forgotten anchors.
// With no path it asks about all its files.
func CodeForgotten(anchors map[string]bool) func(path string) bool {
	all := anchors[""] || anchors[model.TitleAnchor] || anchors[model.CodePrefix]
	for anchor := range anchors {
		all = all || strings.HasPrefix(anchor, model.Committed.Info().Prefix)
	}
	return func(path string) bool { return all || anchors[model.CodePrefix+path] }
}

// ForgetCopies removes what a record holds of forgotten commits, code and pull requests, and its forgotten quotations.
func ForgetCopies(r *model.Record, tombstones *model.Tombstones) {
	anchors := tombstones.Anchors(r.Repo, r.Pull.Number)
	codeForgotten := CodeForgotten(anchors)
	unquote := func(anchor string, text *string) {
		if anchors[model.QuotesPrefix+anchor] {
			*text = WithoutQuotes(*text)
		}
	}
	for i := range r.Items {
		it := &r.Items[i]
		forgetMessages(r, it, tombstones)
		for _, ref := range titlesIn(it) {
			if gone := anchorsOf(ref, r, tombstones); gone[""] || gone[model.TitleAnchor] {
				it.Detail = ""
			}
		}
		unquote(it.Anchor, &it.Body)
		if codeForgotten(it.Path) {
			it.Hunk = ""
		}
	}
	unquote(model.PullAnchor, &r.Pull.Body)
	for i := range r.Revisions {
		unquote(r.Revisions[i].Anchor, &r.Revisions[i].Body)
	}
	for i := range r.Wordings {
		unquote(r.Wordings[i].Anchor, &r.Wordings[i].Text)
	}
}

func forgetMessages(r *model.Record, it *model.Item, tombstones *model.Tombstones) {
	var mention model.MentionDetail
	if it.Kind == model.Referenced {
		mention = model.DetailOf[model.MentionDetail](it)
		_, forgotten := ForgetMessage(it.Subject, mention.Headline, r, tombstones)
		fromForgotten := tombstones.Whole(model.Repo{Name: mention.Repo}, 0)
		if fromForgotten || forgotten && mention.Headline != "" {
			// The commit's repository is kept, so that it is not taken for a commit of this one.
			detail, _ := json.Marshal(model.MentionDetail{Repo: mention.Repo, Date: mention.Date})
			it.Body, it.Detail = "", string(detail)
		}
	}
	for _, m := range MessagesIn(it) {
		left, forgotten := ForgetMessage(m.SHA, m.Text, r, tombstones)
		if !forgotten {
			continue
		}
		if len(tombstones.Lines(m.SHA)) > 0 && it.Sources.Rank() < model.APIRank {
			left = "" // A page breaks the lines elsewhere.
		}
		m.set(left)
		if it.Kind == model.Committed && slices.Contains(tombstones.Lines(m.SHA), 0) {
			it.Detail = ""
		}
	}
}

// titlesIn lists the pull requests whose titles are in an item's detail: the source of a cross-reference,
// or what an event such as closed or connected points to.
func titlesIn(it *model.Item) (refs []model.Ref) {
	if ref, ok := model.ParseRef(it.Subject); ok && it.Kind == model.CrossReferenced {
		return []model.Ref{ref}
	}
	for _, o := range operandsOf(it) {
		if o.Number != 0 {
			refs = append(refs, model.Ref{Repo: o.Repository.Name, Number: o.Number})
		}
	}
	return refs
}
