package forget

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/code"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// Commits lists the commits of a repository that hold something forgotten.
func Commits(c *db.Conn, repo model.Repo, tombstones *model.Tombstones) (hashes []string, err error) {
	if len(tombstones.All()) == 0 {
		return nil, nil
	}
	hashes, err = db.All(c, `SELECT DISTINCT sha FROM _patches WHERE repo = ? AND omitted = ?`,
		db.Args{repo.Name, model.OmittedForgotten}, db.One[string])
	if err != nil {
		return nil, err
	}
	for _, t := range tombstones.All() {
		if sha, _ := t.Message(); sha != "" && t.Covers(repo, t.Number) {
			hashes = append(hashes, sha)
		} else if strings.HasPrefix(t.Anchor, model.CodePrefix) && t.Covers(repo, t.Number) {
			heads, err := db.All(c, `SELECT before_sha FROM _comparisons WHERE repo = ? AND number = ?`,
				db.Args{repo.Name, t.Number}, db.One[string])
			hashes = append(hashes, heads...)
			if err != nil {
				return nil, err
			}
		}
	}
	named := &model.Record{Repo: repo}
	if err := rows.AddContext(c, named); err != nil {
		return nil, err
	}
	onBranches, err := code.ForgottenCommits(c, named, tombstones)
	for _, commit := range onBranches {
		hashes = append(hashes, commit.SHA)
	}
	slices.Sort(hashes)
	return slices.Compact(hashes), err
}
