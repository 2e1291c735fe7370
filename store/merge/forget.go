package merge

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// Removed is a text that Forget has taken out of a record.
type Removed struct {
	Text  string
	At    model.Time
	Named bool // it was itself to be forgotten, and not as one of an account's many
}

// Forget removes from a record all that the tombstones name, and the copies of it that the record holds.
// The store calls it before every write, so that no later sync or import can bring anything back.
// It gives the texts that went, and tombstones for their copies.
func Forget(r *model.Record, tombstones *model.Tombstones) (removed []Removed, copies []model.Tombstone) {
	if len(tombstones.All()) == 0 {
		return nil, nil
	}
	f := forgetter{
		Record: r, accounts: tombstones.Accounts(r.Repo), named: tombstones.Anchors(r.Repo, r.Pull.Number),
		anchors: map[string]bool{},
	}
	f.noteSilenced()
	f.forgetPull()
	f.forgetItems()
	f.forgetHistory()
	// Known copies are removed last, because the search for other copies needs their text.
	f.findCopies()
	ForgetCopies(r, tombstones)
	if len(f.copies) > 0 {
		ForgetCopies(r, model.NewTombstones(f.copies...))
	}
	return f.removed, f.copies
}

type forgetter struct {
	*model.Record
	accounts []model.Account
	opened   bool            // one of the accounts opened the pull request
	named    map[string]bool // the anchors that have tombstones
	anchors  map[string]bool // the texts that lose their history
	removed  []Removed
	copies   []model.Tombstone
}

func (f *forgetter) isForgotten(now, former model.Account) bool {
	return slices.ContainsFunc(f.accounts, func(a model.Account) bool { return a.Is(now) || a.Is(former) })
}

// take empties a text of some anchor.
func (f *forgetter) take(text *string, anchor string, at model.Time) {
	if *text != "" {
		f.removed = append(f.removed, Removed{*text, at, f.named[anchor]})
	}
	*text, f.anchors[anchor] = "", true
}

// noteSilenced marks the texts that are about to go, if a verdict rests on them. Otherwise a forgotten withdrawal would
// bring an approval back.
func (f *forgetter) noteSilenced() {
	going := map[string]model.Time{}
	for i := range f.Items {
		it := &f.Items[i]
		if (it.Kind == model.Commented || it.Kind == model.Reviewed) &&
			(f.named[it.Anchor] || f.isForgotten(it.Actor, it.FormerActor)) {
			going[it.Anchor] = it.Earliest()
		}
	}
	if len(going) == 0 {
		return
	}
	speaks, silenced := derive.SpeaksOfApproving(f.Record), slices.Clone(f.Silenced)
	note := func(anchor, text string, judges bool) {
		if at, ok := going[anchor]; ok && (judges || speaks(text)) {
			silenced = append(silenced, model.Silenced{Anchor: anchor, At: at})
		}
	}
	for i := range f.Items {
		it := &f.Items[i]
		note(it.Anchor, it.Body, f.named[it.Anchor] && it.Kind == model.Reviewed && it.Subject != model.ReviewCommented)
	}
	for _, r := range f.Revisions {
		note(r.Anchor, r.Body, false)
	}
	f.Silenced = distinctSilenced(silenced)
}

func distinctSilenced(all []model.Silenced) []model.Silenced {
	slices.SortFunc(all, func(a, b model.Silenced) int {
		return cmp.Or(cmp.Compare(a.Anchor, b.Anchor), cmp.Compare(a.At, b.At))
	})
	return slices.CompactFunc(all, func(a, b model.Silenced) bool { return a.Anchor == b.Anchor })
}

func (f *forgetter) forgetPull() {
	p := &f.Pull
	f.opened = f.isForgotten(p.Author, p.FormerAuthor)
	if f.opened {
		f.take(&p.Title, model.PullAnchor, p.CreatedAt)
		f.addCopy(model.TitleAnchor)
	}
	if f.opened || f.named[model.PullAnchor] {
		f.take(&p.Body, model.PullAnchor, p.CreatedAt)
	}
}

func (f *forgetter) forgetItems() {
	for i := range f.Items {
		if it := &f.Items[i]; f.named[it.Anchor] {
			f.take(&it.Body, it.Anchor, it.OccurredAt)
		} else {
			f.forgetAccounts(it)
		}
	}
	items := len(f.Items)
	f.Items = slices.DeleteFunc(f.Items, func(it model.Item) bool { return f.named[it.Anchor] })
	if len(f.Items) < items {
		f.Items = number(f.Items)
	}
}

// forgetAccounts blanks what a forgotten account wrote. The record still shows that the account acted, and when.
func (f *forgetter) forgetAccounts(it *model.Item) {
	acted := f.isForgotten(it.Actor, it.FormerActor)
	switch {
	case it.Kind == model.Renamed && (acted || f.opened):
		f.take(&it.Subject, it.Anchor, it.OccurredAt)
		f.take(&it.Prior, it.Anchor, it.OccurredAt)
	case it.Kind == model.Committed && acted:
		f.take(&it.Body, it.Anchor, it.OccurredAt)
		f.addCopy(model.MessagePrefix + it.Subject)
		f.addCopy(model.CodePrefix)
	case acted && (it.Kind.Info().Text || it.Kind == model.ReviewDismissed):
		f.take(&it.Body, it.Anchor, it.OccurredAt)
	// A commit that is linked to no account is taken to be by whoever opened the pull request,
	// and so are the heads that were pushed to it, and the message of the commit that the merge brought.
	case acted || f.opened && (it.Kind == model.Committed && it.Actor.Login == "" || it.Kind == model.MergedEvent ||
		it.Kind == model.ForcePushed):
		it.Body = ""
	default:
		return
	}
	it.Standing, it.Detail = it.FirstStanding(), ""
}

func (f *forgetter) forgetHistory() {
	gone := func(anchor string) bool { return f.anchors[anchor] || f.named[anchor] }
	f.Revisions = slices.DeleteFunc(f.Revisions, func(r model.Revision) bool {
		if gone(r.Anchor) {
			_, text := revisionText(r)
			f.take(&text, r.Anchor, r.WrittenAt)
		}
		return gone(r.Anchor)
	})
	f.Wordings = slices.DeleteFunc(f.Wordings, func(w model.Wording) bool { return gone(w.Anchor) })
}
