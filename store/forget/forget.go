// Package forget removes things for good. It works out what a request names, removes that from the tables,
// and leaves tombstones, which keep any later sync or import from bringing it back.
package forget

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/uploads"
)

// Request says what to forget: the texts of an account, or else a repository, narrowed by Number and then by Item.
type Request struct {
	Account string // a login, or login~id if several accounts have had it
	Repo    string
	Number  int
	Item    string // an anchor such as issuecomment-12, a github_id, a commit's hash, or "description"
	Host    string // the GitHub that the user's link was on, if any; it must be the archive's
}

// Loss is what a Request takes out of the archive.
type Loss struct {
	Pulls     int // pull requests that are removed whole
	Items     int // items that are removed whole
	Texts     int // texts that are blanked in rows that stay
	Revisions int
	Touched   []model.Ref
	Repeated  bool // it had been forgotten before
	Uploads   int  // attachments whose bytes go, since no other text names them
	// Repeats are the texts of others that stay although they repeat what is forgotten,
	// each as the arguments that would forget it.
	Repeats []string
}

// Plan is a Request that has been looked up in the archive.
type Plan struct {
	Tombstones []model.Tombstone
	Affected   []model.Ref // the pull requests that may hold something to remove
	Named      []model.Ref // those of them that are not affected only because they hold a copy
	whole      texts
	inForce    *model.Tombstones // the Tombstones under every name of their repositories
	repeated   bool
}

// Preview says what Apply would remove.
func (p Plan) Preview(c *db.Conn) (Loss, error) {
	return p.walk(c, false, func(rows.Stored, *model.Record) error { return nil })
}

// Apply removes the rows and adds the tombstones.
func (p Plan) Apply(c *db.Conn) (Loss, error) {
	loss, err := p.walk(c, true, func(stored rows.Stored, left *model.Record) error {
		if left == nil {
			return stored.Delete(c)
		}
		stored.Sync.Mismatches = len(derive.Mismatches(left, nil))
		if err := stored.Write(c, left); err != nil {
			return err
		}
		return dataset.DropRemovedNews(c, left.Ref())
	})
	if err != nil {
		return loss, err
	}
	if err := uploads.RemoveUnnamed(c); err != nil {
		return loss, err
	}
	// A repository that is forgotten whole takes its former names with it, so the tombstones have to keep them.
	named := slices.DeleteFunc(slices.Clone(p.inForce.All()), func(t model.Tombstone) bool {
		return t.Number != 0 || t.Repo.Name == "" || !t.Whole()
	})
	fresh, err := notStored(c, slices.Concat(p.Tombstones, named))
	if err != nil {
		return loss, err
	}
	for _, t := range fresh {
		if err := Put(c, t); err != nil {
			return loss, err
		}
	}
	for _, t := range p.inForce.All() {
		if err := dropTargets(c, t); err != nil {
			return loss, err
		}
	}
	return loss, nil
}

// walk calls change for each pull request that loses something, with what is left of it.
// That is nil if nothing is left.
func (p Plan) walk(c *db.Conn, really bool, change func(stored rows.Stored, left *model.Record) error) (Loss, error) {
	loss, holders := Loss{Repeated: p.repeated}, uploads.Holders{}
	for _, ref := range p.Affected {
		stored, err := rows.Require(c, ref)
		if err != nil {
			return loss, err
		}
		var left *model.Record
		if !p.inForce.Whole(stored.Record.Repo, ref.Number) {
			left = clone(stored.Record)
			merge.Forget(left, p.inForce)
		}
		texts, err := dataset.ForgetPull(c, stored.Record.Repo, ref.Number, p.inForce, really)
		if err != nil {
			return loss, err
		}
		if !loss.add(stored.Record, left, texts) {
			continue
		}
		if err := loss.addUploads(c, holders, stored.Record, left); err != nil {
			return loss, err
		}
		if err := change(stored, left); err != nil {
			return loss, err
		}
	}
	messages, err := p.forgetInRepos(c, really)
	loss.Texts += messages
	if err == nil {
		loss.Repeats, err = p.repeats(c)
	}
	return loss, err
}

func (p Plan) forgetInRepos(c *db.Conn, really bool) (texts int, err error) {
	all, err := rows.Repos(c)
	for i := 0; i < len(all) && err == nil; i++ {
		var count int
		count, err = dataset.ForgetRepo(c, &model.Record{
			Repo: model.Repo{ID: all[i].ID, Name: all[i].Name}, FormerNames: all[i].Former,
		}, p.inForce, really)
		texts += count
		if err == nil && really && count > 0 {
			err = rows.MarkChanged(c, all[i].Name)
		}
	}
	return texts, err
}

// add counts the difference between two records, and reports whether there is one.
func (l *Loss) add(before, after *model.Record, codeTexts int) bool {
	was := l.Pulls + l.Items + l.Texts + l.Revisions
	l.Texts += codeTexts
	if after == nil {
		l.Pulls, after = l.Pulls+1, &model.Record{}
	} else if before.Pull.Title != after.Pull.Title || before.Pull.Body != after.Pull.Body {
		l.Texts++
	}
	l.Items += len(before.Items) - len(after.Items)
	l.Revisions += len(before.Revisions) - len(after.Revisions)
	left := map[string]*model.Item{}
	for i := range after.Items {
		left[after.Items[i].Anchor] = &after.Items[i]
	}
	for _, old := range before.Items {
		it := left[old.Anchor]
		if it != nil && (old.Body != it.Body || old.Subject != it.Subject || old.Detail != it.Detail ||
			old.Hunk != it.Hunk || old.Prior != it.Prior) {
			l.Texts++
		}
	}
	// No view shows wordings, and an earlier text that only loses a quotation is not counted.
	// They must be written all the same.
	if l.Pulls+l.Items+l.Texts+l.Revisions == was && slices.Equal(before.Wordings, after.Wordings) &&
		slices.Equal(before.Revisions, after.Revisions) {
		return false
	}
	l.Touched = append(l.Touched, before.Ref())
	return true
}

// addUploads counts the files that lose their last text.
func (l *Loss) addUploads(c *db.Conn, holders uploads.Holders, before, after *model.Record) error {
	left := map[model.Attachment]bool{}
	for _, a := range uploads.In(cmp.Or(after, &model.Record{})) {
		left[a] = true
	}
	for _, a := range slices.DeleteFunc(uploads.In(before), func(a model.Attachment) bool { return left[a] }) {
		last, err := holders.Release(c, a)
		switch {
		case err != nil:
			return err
		case last:
			l.Uploads++
		}
	}
	return nil
}
