package read

import (
	"context"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Push is a push to a branch that work lands on.
type Push struct {
	model.Push
	Number int // of the pull request that it landed, or 0
}

// RuleVersion is one version of a branch's rule.
type RuleVersion struct {
	Branch, Source, Name string
	Approvals            int
	Checks               []string
	Detail               string
	StartedAt, EndedAt   model.Time
	SeenAt               model.Time
	Dated                bool // otherwise StartedAt is when it was first seen
}

// Activity is what has happened to the branches that work lands on.
type Activity struct {
	Branches []model.Activity
	Rules    []RuleVersion
	Pushes   []Push // the latest first
}

// Activity gives a repository's rules, and some of its pushes. Branch is "" for all.
func (a *Archive) Activity(ctx context.Context, repo, branch string, limit, offset int) (Activity, error) {
	const chosen = `repo = ?1 AND ?2 IN ('', branch)`
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (found Activity, err error) {
		found.Branches, err = db.All(c, `
			SELECT branch, from_at, read_at, lost_from, lost_to FROM _activity
			WHERE `+chosen+` AND fork = '' AND lands ORDER BY NOT is_default, branch`, db.Args{repo, branch},
			func(b *model.Activity) db.Args {
				return db.Args{
					&b.Branch, db.Optional(&b.From), db.Optional(&b.ReadAt), db.Optional(&b.LostFrom),
					db.Optional(&b.LostTo),
				}
			})
		if err != nil {
			return found, err
		}
		found.Rules, err = db.All(c, `
			SELECT branch, source, name, required_approvals, required_checks, detail, started_at, ended_at, until, dated
			FROM branch_rules WHERE `+chosen+` ORDER BY branch, started_at DESC`, db.Args{repo, branch},
			func(r *RuleVersion) db.Args {
				return db.Args{
					&r.Branch, &r.Source, db.Optional(&r.Name), db.Optional(&r.Approvals), db.JSON(&r.Checks),
					db.Optional(&r.Detail), &r.StartedAt, db.Optional(&r.EndedAt), &r.SeenAt, &r.Dated,
				}
			})
		if err != nil {
			return found, err
		}
		found.Pushes, err = pushes(c, chosen+` AND branch IN (
			SELECT branch FROM _activity WHERE repo = ?1 AND fork = '' AND lands)
			ORDER BY occurred_at DESC, github_id DESC LIMIT ?3 OFFSET ?4`, db.Args{repo, branch, limit, offset})
		return found, err
	})
}

func pushes(c *db.Conn, where string, params db.Args) ([]Push, error) {
	return db.All(c, `
		SELECT branch, actor, occurred_at, how, before_sha, after_sha, number FROM pushes WHERE fork IS NULL AND `+
		where,
		params, func(p *Push) db.Args {
			return db.Args{
				&p.Branch, db.Optional(&p.Actor.Login), &p.At, &p.How, db.Optional(&p.Before), db.Optional(&p.After),
				db.Optional(&p.Number),
			}
		})
}

// Commit is what the archive has of a commit on a branch. Its SHA is "" if that is nothing.
type Commit struct {
	model.Commit
	Branches   []string
	ReleasedIn string
	Pushes     []Push
}

// Commit finds a commit of a branch by the start of its hash. Without git, only a push can have shown it.
func (a *Archive) Commit(ctx context.Context, repo, hash string) (Commit, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (found Commit, err error) {
		if !IsHash(hash) {
			return found, nil
		}
		params := db.Args{repo, strings.ToLower(hash)}
		found.Pushes, err = pushes(c, `+repo = ?1 AND after_sha >= ?2 AND after_sha < ?2 || 'g' ORDER BY occurred_at`,
			params)
		if err != nil {
			return found, err
		}
		if len(found.Pushes) > 0 {
			found.SHA = found.Pushes[0].After
		}
		err = c.Get(`
			SELECT sha, author_name, committed_at, message, released_in, (
				SELECT json_group_array(branch) FROM _branch_commits
				WHERE repo = ?1 AND sha = c.via AND gone_ms IS NULL)
			FROM _commits AS c WHERE repo = ?1 AND sha >= ?2 AND sha < ?2 || 'g'`, params,
			&found.SHA, db.Optional(&found.AuthorName), &found.CommittedAt, db.Optional(&found.Message),
			db.Optional(&found.ReleasedIn), db.JSON(&found.Branches))
		return found, err
	})
}
