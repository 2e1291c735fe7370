// Package code keeps what git has shown of branches and pull requests, and what follows from it.
package code

import (
	"cmp"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

func commitColumns(c *model.Commit) db.Args {
	return db.Args{
		&c.SHA, db.Optional(&c.Merged), &c.Via, db.Optional(&c.AuthorName), &c.CommittedAt, db.Optional(&c.Message),
		db.JSON(&c.Print),
	}
}

// PutCommit adds a commit. One that is there already can only gain its print,
// so a message that was forgotten stays away.
func PutCommit(c *db.Conn, repo string, commit model.Commit) error {
	commit.AuthorName, commit.Message = model.CleanText(commit.AuthorName), model.CleanText(commit.Message)
	return c.Exec(`
		INSERT INTO _commits (sha, merged, via, author_name, committed_at, message, print, repo)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET print = coalesce(print, excluded.print), via = iif(excluded.via = sha, sha, via)`,
		append(commitColumns(&commit), repo)...)
}

// PutRelease keeps the earlier of two releases, so a commit stays released if its tag is deleted.
func PutRelease(c *db.Conn, repo string, r model.Release) error {
	return c.Exec(`
		UPDATE _commits SET released_in = ?3, released_at = ?4
		WHERE repo = ?1 AND sha = ?2
		  AND (released_at IS NULL OR released_at > ?4 OR released_at = ?4 AND released_in < ?3)
		  AND NOT EXISTS (SELECT 1 FROM _tags WHERE repo = ?1 AND tag = ?3 AND moves)`,
		repo, r.SHA, model.CleanText(r.Tag), r.At)
}

// Tips lists a repository's branches without their lines, the default one first.
func Tips(c *db.Conn, repo string) ([]model.Branch, error) {
	return db.All(c, `
		SELECT branch, is_default, read_ms, tip FROM _branches WHERE repo = ? ORDER BY is_default DESC, branch`,
		db.Args{repo},
		func(t *model.Branch) db.Args { return db.Args{&t.Name, &t.Default, &t.ReadAt, &t.Tip} })
}

// place is a row of _branch_commits.
type place struct {
	sha      string
	position int
	goneAt   model.Instant
	number   int
}

func places(c *db.Conn, repo, branch string) ([]place, error) {
	return db.All(c, `SELECT sha, position, gone_ms, number FROM _branch_commits WHERE repo = ? AND branch = ?`,
		db.Args{repo, branch},
		func(p *place) db.Args {
			return db.Args{&p.sha, &p.position, db.Optional(&p.goneAt), db.Optional(&p.number)}
		})
}

// PutBranch stores a read of a branch whose commits are stored already, after that of the default branch.
func PutBranch(c *db.Conn, repo string, b model.Branch) error {
	// A commit keeps its row if the default branch has come to hold it too.
	rows, err := db.All(c, `
		SELECT own.sha, trunk.position FROM _branch_commits AS own CROSS JOIN _branch_commits AS trunk
		WHERE own.repo = ?1 AND own.branch = ?2 AND trunk.repo = ?1
		  AND trunk.branch = (SELECT branch FROM _branches WHERE repo = ?1 AND is_default)
		  AND trunk.sha = own.sha AND trunk.gone_ms IS NULL AND trunk.position <= ?3`,
		db.Args{repo, b.Name, b.Shared}, func(p *place) db.Args { return db.Args{&p.sha, &p.position} })
	if err != nil {
		return err
	}
	for i, sha := range b.Line {
		rows = append(rows, place{sha: sha, position: b.Shared + i + 1})
	}
	return putBranch(c, repo, b, rows)
}

// putBranch merges two reads of a branch. A commit that only the earlier read has is marked as gone at the
// time of the later.
func putBranch(c *db.Conn, repo string, t model.Branch, rows []place) error {
	var ourRead model.Instant
	err := c.Get(`SELECT read_ms FROM _branches WHERE repo = ? AND branch = ?`,
		db.Args{repo, t.Name}, &ourRead)
	if err != nil {
		return err
	}
	stored, err := places(c, repo, t.Name)
	if err != nil {
		return err
	}
	later, ours := t.ReadAt > ourRead, map[string]place{}
	for _, row := range stored {
		ours[row.sha] = row
	}
	for _, row := range rows {
		was, had := ours[row.sha]
		delete(ours, row.sha)
		if !later {
			row.goneAt = cmp.Or(row.goneAt, ourRead)
		}
		if !had || later && (was.goneAt != row.goneAt || was.position != row.position) {
			if err := putPlace(c, repo, t, row, had); err != nil {
				return err
			}
		}
	}
	if !later {
		return nil
	}
	for sha := range ours {
		err := c.Exec(`
			UPDATE _branch_commits SET gone_ms = coalesce(gone_ms, ?) WHERE repo = ? AND branch = ? AND sha = ?`,
			t.ReadAt, repo, t.Name, sha)
		if err != nil {
			return err
		}
	}
	if err := c.Exec(`UPDATE _branches SET is_default = false WHERE repo = ? AND ?`, repo, t.Default); err != nil {
		return err
	}
	return c.Exec(`INSERT OR REPLACE INTO _branches VALUES (?, ?, ?, ?, ?)`, repo, t.Name, t.Default, t.Tip, t.ReadAt)
}

func putPlace(c *db.Conn, repo string, t model.Branch, row place, had bool) error {
	return c.Exec(`
		INSERT INTO _branch_commits SELECT ?1, ?2, ?3, ?4, ?5, ?6
		WHERE ?7 OR NOT EXISTS (
			SELECT 1 FROM _branches CROSS JOIN _branch_commits USING (repo, branch)
			WHERE repo = ?1 AND is_default AND sha = ?3 AND gone_ms IS NULL)
		ON CONFLICT DO UPDATE SET position = ?4, gone_ms = ?5`,
		repo, t.Name, row.sha, row.position, db.Optional(&row.goneAt), db.Optional(&row.number), t.Default || had)
}

// RenameBranch follows a branch to its new name, unless a branch of that name is archived too.
func RenameBranch(c *db.Conn, repo, from, to string) error {
	for _, table := range []string{"_branch_commits", "_branches"} {
		err := c.Exec(`
			UPDATE `+table+` SET branch = ?3
			WHERE repo = ?1 AND branch = ?2 AND NOT EXISTS (SELECT 1 FROM _branches WHERE repo = ?1 AND branch = ?3)`,
			repo, from, to)
		if err != nil {
			return err
		}
	}
	return nil
}

// CopyBranches brings a repository's branches from another archive, in which it may have another name.
func CopyBranches(c, from *db.Conn, repo, theirName string) error {
	if err := copyTags(c, from, repo, theirName); err != nil {
		return err
	}
	var failed error
	type released struct {
		model.Commit
		release model.Release
	}
	err := db.Each(from, `
		SELECT sha, merged, via, author_name, committed_at, message, print, released_in, released_at FROM _commits
		WHERE repo = ?`, db.Args{theirName},
		func(r *released) db.Args {
			return append(commitColumns(&r.Commit), db.Optional(&r.release.Tag), db.Optional(&r.release.At))
		},
		func(r released) {
			failed = cmp.Or(failed, PutCommit(c, repo, r.Commit))
			if r.release.Tag != "" {
				failed = cmp.Or(failed,
					PutRelease(c, repo, model.Release{SHA: r.SHA, Tag: r.release.Tag, At: r.release.At}))
			}
		})
	tips, tipsErr := Tips(from, theirName)
	if err := cmp.Or(err, failed, tipsErr); err != nil {
		return err
	}
	for _, t := range tips {
		rows, err := places(from, theirName, t.Name)
		if err != nil {
			return err
		}
		if err := putBranch(c, repo, t, rows); err != nil {
			return err
		}
	}
	return nil
}
