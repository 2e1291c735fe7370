package merge

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// Forget removes from a record all that the tombstones name. The store calls it before every write, so that no later
// sync or import can bring anything back.
func Forget(r *model.Record, tombstones []model.Tombstone) {
	for _, t := range tombstones {
		if t.Account.Login != "" {
			forgetAccount(r, t.Account)
			continue
		}
		if t.Anchor != "" && t.Covers(r.Repo, r.Pull.Number) {
			forgetAnchor(r, t.Anchor)
		}
		forgetCopies(r, t)
	}
}

func forgetAnchor(r *model.Record, anchor string) {
	dropHistory(r, anchor)
	if anchor == model.PullAnchor {
		r.Pull.Body = ""
		return
	}
	r.Items = number(slices.DeleteFunc(r.Items, func(it model.Item) bool { return it.Anchor == anchor }))
}

// forgetCopies removes the copies of a text that other rows hold. A cross-reference holds the title of the pull request
// that it comes from, and an event about a commit holds the commit's message.
func forgetCopies(r *model.Record, t model.Tombstone) {
	sha, isCommit := strings.CutPrefix(t.Anchor, model.Committed.Info().Prefix)
	for i := range r.Items {
		it := &r.Items[i]
		switch {
		case isCommit && it.Subject == sha:
			it.Body, it.Detail = "", ""
		case (t.Anchor == "" || t.Anchor == model.TitleAnchor) && it.Kind == model.CrossReferenced:
			if source, _ := model.ParseRef(it.Subject); t.Covers(model.Repo{Name: source.Repo}, source.Number) {
				it.Detail = ""
			}
		}
	}
}

// forgetAccount blanks what an account wrote. The record still shows that the account acted, and when.
func forgetAccount(r *model.Record, account model.Account) {
	is := func(now, former model.Account) bool { return account.Is(now) || account.Is(former) }
	opened := is(r.Pull.Author, r.Pull.FormerAuthor)
	if opened {
		r.Pull.Title, r.Pull.Body = "", ""
		dropHistory(r, model.PullAnchor)
	}
	for i := range r.Items {
		it := &r.Items[i]
		acted := is(it.Actor, it.FormerActor)
		if it.Kind == model.Renamed && (acted || opened) {
			it.Subject, it.Prior, it.Detail = "", "", ""
		}
		// A commit that is linked to no account is taken to be by whoever opened the pull request,
		// and so is the message of the commit that a force-push or the merge brought.
		theirs := opened && it.Kind == model.Committed && it.Actor.Login == "" || opened && it.Kind == model.MergedEvent
		if acted || theirs {
			it.Body, it.Detail = "", ""
			dropHistory(r, it.Anchor)
		}
	}
}

func dropHistory(r *model.Record, anchor string) {
	r.Revisions = slices.DeleteFunc(r.Revisions, func(rev model.Revision) bool { return rev.Anchor == anchor })
	r.Wordings = slices.DeleteFunc(r.Wordings, func(w model.Wording) bool { return w.Anchor == anchor })
}
