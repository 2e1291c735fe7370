package merge

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/store/model"
)

// Forget removes from a record all that the tombstones name. The store calls it before every write, so that no later
// sync or import can bring anything back.
func Forget(r *model.Record, tombstones []model.Tombstone) {
	f := forgetter{Record: r, anchors: map[string]bool{}, commits: map[string]bool{}, titles: map[int][]model.Tombstone{}}
	for _, t := range tombstones {
		f.note(t)
	}
	f.forgetPull()
	if items := len(r.Items); len(f.anchors) > 0 {
		if r.Items = slices.DeleteFunc(r.Items, func(it model.Item) bool { return f.anchors[it.Anchor] }); len(r.Items) < items {
			r.Items = number(r.Items)
		}
	}
	for i := range r.Items {
		f.forgetCopies(&r.Items[i])
		f.forgetAccounts(&r.Items[i])
	}
	r.Revisions = slices.DeleteFunc(r.Revisions, func(rev model.Revision) bool { return f.anchors[rev.Anchor] })
	r.Wordings = slices.DeleteFunc(r.Wordings, func(w model.Wording) bool { return f.anchors[w.Anchor] })
}

// forgetter holds the tombstones in the form in which one pass over a record can look them up.
type forgetter struct {
	*model.Record
	accounts []model.Account
	opened   bool                      // one of the accounts opened the pull request
	anchors  map[string]bool           // the texts of this record that lose their history
	commits  map[string]bool           // by hash
	titles   map[int][]model.Tombstone // those that remove titles, by number; 0 is for whole repositories
}

func (f *forgetter) note(t model.Tombstone) {
	switch {
	case t.Account.Login != "":
		f.accounts = append(f.accounts, t.Account)
	case t.Anchor == "" || t.Anchor == model.TitleAnchor:
		f.titles[t.Number] = append(f.titles[t.Number], t)
	case t.Covers(f.Repo, f.Pull.Number):
		f.anchors[t.Anchor] = true
	}
	if sha, ok := strings.CutPrefix(t.Anchor, model.Committed.Info().Prefix); ok {
		f.commits[sha] = true
	}
}

func (f *forgetter) isForgotten(now, former model.Account) bool {
	return slices.ContainsFunc(f.accounts, func(a model.Account) bool { return a.Is(now) || a.Is(former) })
}

func (f *forgetter) forgetPull() {
	if f.opened = f.isForgotten(f.Pull.Author, f.Pull.FormerAuthor); f.opened {
		f.Pull.Title, f.anchors[model.PullAnchor] = "", true
	}
	if f.anchors[model.PullAnchor] {
		f.Pull.Body = ""
	}
}

// forgetCopies removes the copy of a commit's message, or of another pull request's title, that an event holds.
func (f *forgetter) forgetCopies(it *model.Item) {
	if f.commits[it.Subject] {
		it.Body, it.Detail = "", ""
	}
	if len(f.titles) == 0 {
		return
	}
	for _, ref := range titlesIn(it) {
		covers := func(t model.Tombstone) bool {
			return t.Covers(model.Repo{Name: ref.Repo}, ref.Number) || f.HasName(ref.Repo) && t.Covers(f.Repo, ref.Number)
		}
		if slices.ContainsFunc(f.titles[0], covers) || slices.ContainsFunc(f.titles[ref.Number], covers) {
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
	for _, value := range model.DetailOf[map[string]jsontext.Value](it) {
		var operand struct {
			Number     int `json:"number"`
			Repository struct {
				Name string `json:"nameWithOwner"`
			} `json:"repository"`
		}
		if json.Unmarshal(value, &operand) == nil && operand.Number != 0 {
			refs = append(refs, model.Ref{Repo: operand.Repository.Name, Number: operand.Number})
		}
	}
	return refs
}

// forgetAccounts blanks what a forgotten account wrote. The record still shows that the account acted, and when.
func (f *forgetter) forgetAccounts(it *model.Item) {
	acted := f.isForgotten(it.Actor, it.FormerActor)
	if it.Kind == model.Renamed && (acted || f.opened) {
		it.Subject, it.Prior, it.Detail = "", "", ""
	}
	// A commit that is linked to no account is taken to be by whoever opened the pull request,
	// and so is the message of the commit that the merge brought.
	if acted || f.opened && (it.Kind == model.Committed && it.Actor.Login == "" || it.Kind == model.MergedEvent) {
		it.Body, it.Detail, f.anchors[it.Anchor] = "", "", true
	}
}
