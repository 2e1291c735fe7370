// Package branch stores what GitHub says about a repository's branches: who pushed to them, and which rules they had.
package branch

import (
	"cmp"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
)

const (
	pushColumns     = `github_id, fork, branch, occurred_at, how, actor, actor_id, actor_type, before_sha, after_sha`
	activityColumns = `fork, branch, lands, is_default, from_at, read_at, lost_from, lost_to, pushed_at, etag, refusal`
)

func pushPlaces(p *model.Push) db.Args {
	return db.Args{
		&p.ID, &p.In, &p.Branch, &p.At, &p.How, db.Optional(&p.Actor.Login), db.Optional(&p.Actor.ID),
		db.Optional(&p.Actor.Type), db.Optional(&p.Before), db.Optional(&p.After),
	}
}

func activityPlaces(a *model.Activity) db.Args {
	return db.Args{
		&a.In, &a.Branch, &a.Lands, &a.Default, db.Optional(&a.From), db.Optional(&a.ReadAt), db.Optional(&a.LostFrom),
		db.Optional(&a.LostTo), db.Optional(&a.PushedAt), db.Optional(&a.ETag), db.Optional(&a.Refusal),
	}
}

// Pushes lists the pushes of one branch between two times, the oldest first.
func Pushes(c *db.Conn, repo string, of model.Activity, from, to model.Time) ([]model.Push, error) {
	return db.All(c, `
		SELECT `+pushColumns+` FROM _pushes WHERE repo = ? AND fork = ? AND branch = ? AND occurred_at BETWEEN ? AND ?
		ORDER BY occurred_at, github_id`, db.Args{repo, of.In, of.Branch, from, to}, pushPlaces)
}

// Activities lists the branches whose pushes have been asked for.
func Activities(c *db.Conn, repo string) ([]model.Activity, error) {
	return db.All(c, `
		SELECT `+activityColumns+`,
		       (SELECT max(occurred_at) FROM _pushes WHERE repo = a.repo AND fork = a.fork AND branch = a.branch)
		FROM _activity AS a WHERE repo = ? ORDER BY fork, branch`, db.Args{repo},
		func(a *model.Activity) db.Args { return append(activityPlaces(a), db.Optional(&a.Newest)) })
}

// ActivityOf gives what is known of one branch. Only its names are set if it was never asked for.
func ActivityOf(c *db.Conn, repo, fork, name string) (model.Activity, error) {
	a := model.Activity{In: fork, Branch: name}
	err := c.Get(`SELECT `+activityColumns+` FROM _activity WHERE repo = ? AND fork = ? AND branch = ?`,
		db.Args{repo, fork, name}, activityPlaces(&a)...)
	return a, err
}

// PutPushes adds one read of a branch. No push is ever taken away, and one that is known keeps its actor.
func PutPushes(c *db.Conn, repo string, read model.Activity, pushes []model.Push) error {
	for _, p := range pushes {
		err := c.Exec(`INSERT OR IGNORE INTO _pushes (repo, `+pushColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			append(db.Args{repo}, pushPlaces(&p)...)...)
		if err != nil {
			return err
		}
	}
	known, err := ActivityOf(c, repo, read.In, read.Branch)
	if err != nil {
		return err
	}
	merged := merge.Activity(known, read)
	return c.Exec(`
		INSERT OR REPLACE INTO _activity (repo, `+activityColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		append(db.Args{repo}, activityPlaces(&merged)...)...)
}

// LoadPushes gives a record the pushes that bear on it.
func LoadPushes(c *db.Conn, r *model.Record) (err error) {
	p, around := &r.Pull, &r.Around
	around.HeadPushes, around.BasePushes, around.BaseActivity = nil, nil, model.Activity{}
	// A branch's name is used again, and a fork that is gone has no name.
	if p.HeadRepo != "" && p.CreatedAt != "" {
		around.HeadPushes, err = Pushes(c, r.Repo.Name, model.Activity{In: r.HeadIn(), Branch: p.HeadRef}, p.CreatedAt,
			cmp.Or(p.ClosedAt, model.EndOfTime))
	}
	if err != nil || p.State != model.Closed {
		return err
	}
	for range r.Standing(model.Referenced) {
		if around.BaseActivity, err = ActivityOf(c, r.Repo.Name, "", p.BaseRef); err != nil {
			return err
		}
		around.BasePushes, err = Pushes(c, r.Repo.Name, around.BaseActivity, p.CreatedAt,
			p.ClosedAt.Add(2*derive.NearClosing))
		break
	}
	return err
}

// CopyPushes merges in another archive's pushes.
func CopyPushes(to, from *db.Conn, ours, theirs string) error {
	all, err := Activities(from, theirs)
	if err != nil {
		return err
	}
	for _, a := range all {
		pushes, err := Pushes(from, theirs, a, "", model.EndOfTime)
		if err != nil {
			return err
		}
		if err := PutPushes(to, ours, a, pushes); err != nil {
			return err
		}
	}
	return nil
}

// ForgetPushers takes forgotten accounts off their pushes. The pushes stay, since they are the branch's history.
func ForgetPushers(c *db.Conn, named *model.Record, t *model.Tombstones, really bool) (texts int, err error) {
	const theirs = ` WHERE repo = ?1 AND coalesce(actor_id = nullif(?3, 0), actor = ?2)`
	for _, a := range t.Accounts(named.Repo) {
		count, key := 0, db.Args{named.Repo.Name, a.Login, a.ID}
		if err := c.Get(`SELECT count(*) FROM _pushes`+theirs, key, &count); err != nil {
			return 0, err
		}
		texts += count
		if !really || count == 0 {
			continue
		}
		err := c.Exec(`UPDATE _pushes SET actor = NULL, actor_id = NULL, actor_type = ?4`+theirs,
			append(key, model.ForgottenAccount)...)
		if err != nil {
			return 0, err
		}
	}
	return texts, nil
}
