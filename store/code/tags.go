package code

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

var (
	movingName = regexp.MustCompile(`(?i)^(?:nightly|latest|stable|edge|canary|continuous|tip|snapshot|rolling)$`)
	// A whole version that moves has been corrected, and is a release at its new place.
	wholeVersion = regexp.MustCompile(`\d+\.\d+\.\d+`)
)

// PutTags notes where the tags are, and gives those that are releases. A tag moves if it has been seen to, if it is
// named like one that does, or if it is short for another tag of its commit, as v1 is for v1.4.2.
func PutTags(c *db.Conn, repo string, tags []model.Release) (fixed []model.Release, err error) {
	type place struct{ tag, commit string }
	short := map[place]bool{}
	for _, t := range tags {
		for i := strings.LastIndex(t.Tag, "."); i > 0; i = strings.LastIndex(t.Tag[:i], ".") {
			short[place{t.Tag[:i], cmp.Or(t.Commit, t.SHA)}] = true
		}
	}
	for _, t := range tags {
		name, commit := model.CleanText(t.Tag), cmp.Or(t.Commit, t.SHA)
		was, moved := commit, false
		err := c.Get(`SELECT sha, moves FROM _tags WHERE repo = ? AND tag = ?`, db.Args{repo, name}, &was, &moved)
		if err != nil {
			return nil, err
		}
		moves := moved || !wholeVersion.MatchString(name) &&
			(was != commit || movingName.MatchString(name) || short[place{t.Tag, commit}])
		if was != commit || moves != moved {
			if err := dropRelease(c, repo, name); err != nil {
				return nil, err
			}
		}
		if err := c.Exec(`INSERT OR REPLACE INTO _tags VALUES (?, ?, ?, ?)`, repo, name, commit, moves); err != nil {
			return nil, err
		}
		if !moves {
			fixed = append(fixed, t)
		}
	}
	return fixed, nil
}

func dropRelease(c *db.Conn, repo, tag string) error {
	return c.Exec(`UPDATE _commits SET released_in = NULL, released_at = NULL WHERE repo = ? AND released_in = ?`,
		repo, tag)
}

// copyTags takes in what another archive knows of tags. One that the two have seen in different places moves.
func copyTags(c, from *db.Conn, repo, theirName string) error {
	type row struct {
		name, sha string
		moves     bool
	}
	theirs, err := db.All(from, `SELECT tag, sha, moves FROM _tags WHERE repo = ?`, db.Args{theirName},
		func(r *row) db.Args { return db.Args{&r.name, &r.sha, &r.moves} })
	if err != nil {
		return err
	}
	for _, t := range theirs {
		err := c.Exec(`
			INSERT INTO _tags VALUES (?1, ?2, ?3, ?4)
			ON CONFLICT DO UPDATE SET moves = moves OR ?4 OR sha <> ?3 AND ?5`,
			repo, t.name, t.sha, t.moves, !wholeVersion.MatchString(t.name))
		if err != nil {
			return err
		}
	}
	return c.Exec(`
		UPDATE _commits SET released_in = NULL, released_at = NULL
		WHERE repo = ?1 AND released_in IN (SELECT tag FROM _tags WHERE repo = ?1 AND moves)`, repo)
}
