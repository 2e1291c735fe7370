package code

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
)

// ForgetPull takes the forgotten files out of a pull request's patches and interdiffs, and counts the texts that go.
func ForgetPull(
	c *db.Conn, repo model.Repo, number int, tombstones *model.Tombstones, really bool,
) (texts int, err error) {
	anchors := tombstones.Anchors(repo, number)
	if len(anchors) == 0 {
		return 0, nil
	}
	var paths []string
	for anchor := range anchors {
		if path, ok := strings.CutPrefix(anchor, model.CodePrefix); ok {
			paths = append(paths, path)
		}
	}
	params := db.Args{repo.Name, number, merge.CodeForgotten(anchors)(""), db.JSON(&paths)}
	for _, step := range []struct{ table, change, where string }{
		{
			"_patches", "hunks = NULL, omitted = '" + model.OmittedForgotten + "'",
			`hunks IS NOT NULL AND (?3 OR EXISTS (
				SELECT 1 FROM json_each(?4) WHERE value IN (_patches.path, old_path)))`,
		},
		{
			"_comparisons", "diff = NULL",
			`diff IS NOT NULL AND (?3 OR EXISTS (
				SELECT 1 FROM json_each(?4) WHERE instr(diff, value) OR instr(diff, 'diff --git "')))`,
		},
	} {
		var count int
		where := ` WHERE repo = ?1 AND number = ?2 AND ` + step.where
		if err := c.Get(`SELECT count(*) FROM `+step.table+where, params, &count); err != nil {
			return 0, err
		}
		texts += count
		if really && count > 0 {
			if err := c.Exec(`UPDATE `+step.table+` SET `+step.change+where, params...); err != nil {
				return 0, err
			}
		}
	}
	return texts, nil
}

// Forgotten is a commit on a branch that a tombstone is about.
type Forgotten struct {
	SHA     string
	Changes bool // some of what is forgotten is still stored
	message string
	whole   bool // its author goes too
}

// ForgottenCommits lists those of a repository. A commit is forgotten with the pull request that brought it,
// and with that one's author.
func ForgottenCommits(c *db.Conn, repo *model.Record, tombstones *model.Tombstones) (all []Forgotten, err error) {
	if len(tombstones.All()) == 0 {
		return nil, nil
	}
	type row struct {
		sha, message, author string
		number               int
	}
	err = db.Each(c, `
		WITH brought AS MATERIALIZED (SELECT sha AS via, max(number) AS number FROM _branch_commits
		    WHERE repo = ?1 AND number IS NOT NULL GROUP BY sha)
		SELECT sha, message, author_name, number FROM _commits LEFT JOIN brought USING (via) WHERE repo = ?1`,
		db.Args{repo.Repo.Name},
		func(r *row) db.Args {
			return db.Args{&r.sha, db.Optional(&r.message), db.Optional(&r.author), db.Optional(&r.number)}
		},
		func(r row) {
			left, forgotten := merge.ForgetMessage(r.sha, r.message, repo, tombstones)
			anchors := tombstones.Anchors(repo.Repo, r.number)
			whole := anchors[""] || anchors[model.TitleAnchor] || slices.Contains(tombstones.Lines(r.sha), 0)
			if whole {
				left = ""
			}
			if whole || forgotten {
				all = append(all, Forgotten{r.sha, left != r.message || whole && r.author != "", left, whole})
			}
		})
	return all, err
}

// ForgetCommits takes what is forgotten out of the messages on a repository's branches, and counts those that change.
func ForgetCommits(c *db.Conn, repo *model.Record, tombstones *model.Tombstones, really bool) (texts int, err error) {
	all, err := ForgottenCommits(c, repo, tombstones)
	all = slices.DeleteFunc(all, func(f Forgotten) bool { return !f.Changes })
	for i := 0; really && i < len(all) && err == nil; i++ {
		err = c.Exec(`
			UPDATE _commits SET message = nullif(?, ''), author_name = iif(?, NULL, author_name)
			WHERE repo = ? AND sha = ?`, all[i].message, all[i].whole, repo.Repo.Name, all[i].SHA)
	}
	return len(all), err
}

// Brought lists the commits that a pull request has brought to a branch, with their messages.
func Brought(c *db.Conn, ref model.Ref) ([]model.Commit, error) {
	return db.All(c, `
		SELECT sha, committed_at, message FROM _commits
		WHERE repo = ?1 AND via IN (SELECT sha FROM _branch_commits WHERE repo = ?1 AND number = ?2)
		  AND message IS NOT NULL`, db.Args{ref.Repo, ref.Number},
		func(commit *model.Commit) db.Args { return db.Args{&commit.SHA, &commit.CommittedAt, &commit.Message} })
}
