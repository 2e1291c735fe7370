// Package removal carries out forget. It works out what a request names, removes that from the tables,
// and leaves tombstones, which keep any later sync or import from bringing it back.
package removal

import (
	"cmp"
	"slices"

	"github.com/prarchive/prarchive/store/internal/code"
	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/derive"
	"github.com/prarchive/prarchive/store/internal/rows"
	"github.com/prarchive/prarchive/store/internal/uploads"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
)

// Request has the same fields as store.Removal, which explains them.
type Request struct {
	Account, Repo string
	Number        int
	Item, Host    string
}

// Loss has the same fields as store.Loss, which explains them.
type Loss struct {
	Pulls, Items, Texts, Revisions int
	Touched                        []model.Ref
	Repeated                       bool
	Uploads                        int
}

// Plan is a Request that has been looked up in the archive.
type Plan struct {
	Tombstones []model.Tombstone
	Affected   []model.Ref       // the pull requests that may hold something to remove
	inForce    []model.Tombstone // the Tombstones under every name of their repositories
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
		return stored.Write(c, left, derive.From(left))
	})
	if err != nil {
		return loss, err
	}
	if err := uploads.RemoveUnnamed(c); err != nil {
		return loss, err
	}
	// A repository that is forgotten whole takes its former names with it, so the tombstones have to keep them.
	named := slices.DeleteFunc(slices.Clone(p.inForce), func(t model.Tombstone) bool { return t.Number != 0 || t.Repo.Name == "" })
	fresh, err := notStored(c, slices.Concat(p.Tombstones, named))
	if err != nil {
		return loss, err
	}
	for _, t := range fresh {
		if err := c.Exec(`INSERT INTO _tombstones VALUES (?, ?, ?, ?, ?, ?)`, tombstoneColumns(&t)...); err != nil {
			return loss, err
		}
	}
	for _, t := range p.inForce {
		if err := dropTargets(c, t); err != nil {
			return loss, err
		}
	}
	return loss, nil
}

// walk calls change for each pull request that loses something, with what is left of it. That is nil if nothing is left.
func (p Plan) walk(c *db.Conn, really bool, change func(stored rows.Stored, left *model.Record) error) (Loss, error) {
	loss, holders := Loss{Repeated: p.repeated}, uploads.Holders{}
	for _, ref := range p.Affected {
		stored, err := rows.Require(c, ref)
		if err != nil {
			return loss, err
		}
		var left *model.Record
		if !CoversWhole(p.inForce, stored.Record.Repo, ref.Number) {
			left = new(*stored.Record)
			left.Items, left.Revisions, left.Wordings = slices.Clone(left.Items), slices.Clone(left.Revisions), slices.Clone(left.Wordings)
			merge.Forget(left, p.inForce)
		}
		texts, err := p.forgetCode(c, stored.Record, really)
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
	return loss, nil
}

func (p Plan) forgetCode(c *db.Conn, r *model.Record, really bool) (texts int, err error) {
	own := slices.DeleteFunc(slices.Clone(p.inForce), func(t model.Tombstone) bool { return t.Number != r.Pull.Number })
	if len(own) == 0 {
		return 0, nil
	}
	return code.Forget(c, r.Repo, own, really)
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
		if it := left[old.Anchor]; it != nil && (old.Body != it.Body || old.Subject != it.Subject || old.Detail != it.Detail) {
			l.Texts++
		}
	}
	// No view shows wordings, so they are not counted. They must go all the same.
	if l.Pulls+l.Items+l.Texts+l.Revisions == was && len(before.Wordings) == len(after.Wordings) {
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
		switch last, err := holders.Release(c, a); {
		case err != nil:
			return err
		case last:
			l.Uploads++
		}
	}
	return nil
}
