package syncstate

import (
	"context"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/code"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// CodeWants lists what is still to be read from git about a repository's pull requests,
// or about one if number is not 0. What could not be had is wanted again if it was last tried before some time.
func (s *State) CodeWants(repo model.Repo, number int, retryBefore model.Time) ([]model.CodeWant, error) {
	return code.Wants(s.conn, repo.Name, number, retryBefore)
}

// BranchState is what a sync needs in order to bring a repository's branches up to date.
type BranchState struct {
	Default  string            // the branch that was the default one
	Tips     map[string]string // of the archived branches, by name
	LandedOn []string          // the branches that pull requests have landed on
	ReadAt   model.Instant     // the last read of any of them
}

// BranchState says how far a repository's branches are archived.
func (s *State) BranchState(repo model.Repo) (b BranchState, err error) {
	b.LandedOn, err = db.All(s.conn, `
		SELECT DISTINCT base_ref FROM _pulls WHERE repo = ? AND landed_how IS NOT NULL AND base_ref <> '' ORDER BY 1`,
		db.Args{repo.Name}, db.One[string])
	if err != nil {
		return b, err
	}
	tips, err := code.Tips(s.conn, repo.Name)
	b.Tips = map[string]string{}
	for _, t := range tips {
		b.Tips[t.Name], b.ReadAt = t.Tip, max(b.ReadAt, t.ReadAt)
		if t.Default {
			b.Default = t.Name
		}
	}
	return b, err
}

// HasCommit reports whether a commit is archived. With onLine it must be so as part of a first-parent history.
func (s *State) HasCommit(repo model.Repo, sha string, onLine bool) (has bool, err error) {
	err = s.conn.Get(`SELECT via = sha OR NOT ? FROM _commits WHERE repo = ? AND sha = ?`,
		db.Args{onLine, repo.Name, sha}, &has)
	return has, err
}

const gitCachesSetting = "git caches"

// GitCaches lists the folders in which syncs of this archive have kept mirrors.
func (s *State) GitCaches() ([]string, error) {
	list, err := s.conn.Setting(gitCachesSetting)
	return strings.FieldsFunc(list, func(r rune) bool { return r == '\n' }), err
}

// RememberGitCache notes a folder of mirrors, so that forget finds it without being told.
func (s *State) RememberGitCache(ctx context.Context, dir string) error {
	known, err := s.GitCaches()
	if err != nil || slices.Contains(known, dir) {
		return err
	}
	return s.write(ctx, func(c *db.Conn) error {
		return c.SetSetting(gitCachesSetting, strings.Join(append(known, dir), "\n"))
	})
}

// LastLanding is when the last of a repository's pull requests landed.
func (s *State) LastLanding(repo model.Repo) (at model.Time, err error) {
	err = s.conn.Get(`SELECT max(landed_at) FROM _pulls WHERE repo = ?`, db.Args{repo.Name}, db.Optional(&at))
	return at, db.Explain(s.path, err)
}

// RepoOfClone is rows.Whose.
func (s *State) RepoOfClone(names, hashes []string) (model.Repo, error) {
	known, err := rows.Whose(s.conn, names, hashes)
	return known, db.Explain(s.path, err)
}
