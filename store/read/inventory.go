package read

import (
	"cmp"
	"context"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/branch"
	"github.com/prarchive/prarchive/store/code"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/forget"
	"github.com/prarchive/prarchive/store/issue"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/syncstate"
	"github.com/prarchive/prarchive/store/uploads"
)

// Inventory is what an archive has of one repository, in enough detail to compare it with GitHub.
type Inventory struct {
	Repo        model.Repo
	Marks       model.Marks
	Pulls       []Holding // by number
	Due         []int     // the numbers that a sync has still to read
	Tombstones  *model.Tombstones
	Targets     []syncstate.Target // all that the archive remembers
	Settled     bool               // its last sync ended with nothing left to do
	Trunk       model.Branch       // the default branch, without its line
	TrunkLength int
	// ForgottenCommits are those that no mirror may keep.
	ForgottenCommits []string
}

// Holding is one pull request of an Inventory.
type Holding struct {
	Number      int
	Gone        bool
	Fingerprint string
	// Items counts all its items and review comments, and Written how many there were when it was last written.
	Items, Written int
	Timeline       int // how many of the items are rows of the timeline
	Files          int
}

// Forgotten reports whether a pull request was removed with Forget.
func (i *Inventory) Forgotten(number int) bool {
	return i.Tombstones.Whole(i.Repo, number)
}

// Inventory lists what the archive has of a repository, which may be given by a former name.
func (a *Archive) Inventory(ctx context.Context, name string) (*Inventory, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (*Inventory, error) {
		repo, err := rows.RequireRepo(c, name)
		if err != nil {
			return nil, err
		}
		row, err := rows.RepoByID(c, repo.ID)
		if err != nil {
			return nil, err
		}
		i := &Inventory{Repo: repo, Marks: row.Marks}
		if i.Tombstones, err = forget.InForce(c); err != nil {
			return nil, err
		}
		if i.ForgottenCommits, err = forget.Commits(c, repo, i.Tombstones); err != nil {
			return nil, err
		}
		if i.Targets, err = syncstate.TargetsIn(c); err != nil {
			return nil, err
		}
		err = c.Get(`
			SELECT NOT EXISTS (SELECT 1 FROM _repo_gaps WHERE repo = ?1 AND reason IN ('unfinished', 'failed', 'code')),
			       branch, tip,
			       (SELECT count(*) FROM _branch_commits JOIN _commits USING (repo, sha)
			           WHERE repo = ?1 AND branch = b.branch AND gone_ms IS NULL)
			FROM (SELECT 1) LEFT JOIN _branches AS b ON repo = ?1 AND is_default`,
			db.Args{repo.Name}, &i.Settled, db.Optional(&i.Trunk.Name), db.Optional(&i.Trunk.Tip), &i.TrunkLength)
		if err != nil {
			return nil, err
		}
		i.Due, err = db.All(c, `SELECT number FROM _due WHERE repo = ? ORDER BY number`,
			db.Args{repo.Name}, db.One[int])
		if err != nil {
			return nil, err
		}
		i.Pulls, err = db.All(c, `
			SELECT p.number, p.gone_ms IS NOT NULL, coalesce(fingerprint, ''), count(i.id), coalesce(item_count, 0),
			       count(i.id) FILTER (WHERE i.gone_ms IS NULL AND kind <> 'review_comment'), coalesce(changed_files, 0)
			FROM _pulls AS p LEFT JOIN _items AS i USING (repo, number)
			WHERE p.repo = ? GROUP BY p.number ORDER BY p.number`, db.Args{repo.Name}, func(h *Holding) db.Args {
			return db.Args{&h.Number, &h.Gone, &h.Fingerprint, &h.Items, &h.Written, &h.Timeline, &h.Files}
		})
		return i, err
	})
}

// Record gives all that the archive has of a pull request.
func (a *Archive) Record(ctx context.Context, ref model.Ref) (*model.Record, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (*model.Record, error) {
		stored, err := rows.Require(c, ref)
		return stored.Record, err
	})
}

// Evidence is what an archive has of a pull request besides its record.
type Evidence struct {
	Code   model.PullCode
	Closes []model.Closing
	Issues []issue.Version
	// Uploads has each that its texts name on the archive's GitHub. One that was never asked for has only its address.
	Uploads []model.Upload
}

// Evidence gives the code, the issues and the uploads of a pull request.
func (a *Archive) Evidence(ctx context.Context, ref model.Ref) (Evidence, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (e Evidence, err error) {
		host, err := rows.Host(c)
		if err != nil {
			return e, err
		}
		if e.Uploads, err = uploads.Named(c, ref, cmp.Or(host, model.PublicHost)); err != nil {
			return e, err
		}
		if e.Closes, err = issue.Closings(c, ref); err != nil {
			return e, err
		}
		if e.Issues, err = issue.Of(c, ref); err != nil {
			return e, err
		}
		e.Code, err = code.Of(c, ref)
		return e, err
	})
}

// Branches gives the archived branches of a repository with their tips, the default one first.
func (a *Archive) Branches(ctx context.Context, repo string) ([]model.Branch, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) ([]model.Branch, error) { return code.Tips(c, repo) })
}

// Watched is what an archive has of one branch that work lands on.
type Watched struct {
	model.Activity
	Pushes      []model.Push
	Rules       []model.BranchRule
	RulesReadAt model.Time
}

// Branch gives what the archive has of the pushes and the rules of a repository's branch.
func (a *Archive) Branch(ctx context.Context, repo, name string) (Watched, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (w Watched, err error) {
		if w.Activity, err = branch.ActivityOf(c, repo, "", name); err != nil {
			return w, err
		}
		if w.Pushes, err = branch.Pushes(c, repo, w.Activity, "", model.EndOfTime); err != nil {
			return w, err
		}
		if w.Rules, err = branch.Rules(c, repo, name); err != nil {
			return w, err
		}
		w.RulesReadAt, err = branch.RulesReadAt(c, repo, name)
		return w, err
	})
}
