package rows

import (
	"errors"
	"fmt"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// A repository is known by its id, since it can be renamed, moved, or lose its name to another. Every row of pull
// request data carries the current name.

// Repo is a repository as the archive has it. Its ID is 0 if there is none.
type Repo struct {
	ID       int64 // negative until a source shows GitHub's id
	Name     string
	NamedAt  model.Instant // when GitHub was last seen to use that name
	Former   []string
	SyncedAt model.Time
	Marks    model.Marks

	Visibility model.Visibility
	VisibleAt  model.Instant // when a source last showed the Visibility
}

func reposWhere(c *db.Conn, condition string, params ...any) ([]Repo, error) {
	return db.All(c, `
		SELECT id, repo, named_at, former_names, synced_at, marks, visibility, visibility_ms FROM _repos
		WHERE `+condition, params, func(r *Repo) db.Args {
		return db.Args{
			&r.ID, &r.Name, &r.NamedAt, db.JSON(&r.Former), db.Optional(&r.SyncedAt), db.JSON(&r.Marks),
			db.Optional(&r.Visibility), db.Optional(&r.VisibleAt),
		}
	})
}

func first(rows []Repo, err error) (Repo, error) {
	if len(rows) == 0 {
		return Repo{}, err
	}
	return rows[0], err
}

// Repos lists the repositories by name.
func Repos(c *db.Conn) ([]Repo, error) { return reposWhere(c, `true ORDER BY repo`) }

// RepoByID finds a repository by its id.
func RepoByID(c *db.Conn, id int64) (Repo, error) { return first(reposWhere(c, `id = ?`, id)) }

// RepoByName finds the repository that has a name, or else the last one that had it.
func RepoByName(c *db.Conn, name string) (Repo, error) {
	return first(reposWhere(c, `
		repo = ?1 OR EXISTS (SELECT 1 FROM json_each(former_names) WHERE value = ?1 COLLATE NOCASE)
		ORDER BY repo = ?1 DESC, named_at DESC`, name))
}

// RequireRepo is ByName for a name that a user gave. It is an error if there is no such repository.
func RequireRepo(c *db.Conn, name string) (model.Repo, error) {
	r, err := RepoByName(c, name)
	if err != nil {
		return model.Repo{}, err
	}
	if r.ID == 0 {
		return model.Repo{}, fmt.Errorf("%s is %w. `prarchive status` lists what is, and `prarchive sync %s` adds it",
			name, db.ErrNotFound, name)
	}
	host, err := Host(c)
	return model.Repo{ID: r.ID, Name: r.Name, Host: host}, err
}

// FormerNames gives the other names that a repository has had.
func FormerNames(c *db.Conn, repo model.Repo) (names []string, err error) {
	err = c.Get(`SELECT former_names FROM _repos WHERE id = ?`, db.Args{repo.ID}, db.JSON(&names))
	return names, err
}

// Host gives the GitHub whose data the archive holds, or "" while it holds none.
func Host(c *db.Conn) (string, error) { return c.Setting("host") }

// SetRepoGap records a way in which a whole repository falls short. It replaces any gap with the same reason.
func SetRepoGap(c *db.Conn, repo string, reason model.GapReason, detail string) error {
	return c.Exec(`INSERT OR REPLACE INTO _repo_gaps VALUES (?, ?, ?)`, repo, reason, model.CleanText(detail))
}

// SetVisibility takes the later word on who can read a repository. Of two words at one moment, private counts.
func SetVisibility(c *db.Conn, id int64, v model.Visibility, at model.Instant, live bool) error {
	if v == "" {
		return nil
	}
	return c.Exec(`
		UPDATE _repos SET visibility = ?2, visibility_ms = max(?3, coalesce(visibility_ms, 0))
		WHERE id = ?1 AND (?4 OR visibility IS NULL OR ?3 > visibility_ms OR ?3 = visibility_ms AND ?2 = 'private')`,
		id, v, at, live)
}

// Whose finds the repository of a clone: by the first of some names that is archived, or else by the first of
// some commits that has landed in one. It gives the zero Repo if there is none.
func Whose(c *db.Conn, names, hashes []string) (model.Repo, error) {
	for _, name := range names {
		if repo, err := RequireRepo(c, name); !errors.Is(err, db.ErrNotFound) {
			return repo, err
		}
	}
	var name string
	err := c.Get(`SELECT repo FROM json_each(?) CROSS JOIN _pulls ON landed_sha = value ORDER BY key, landed_at`,
		db.Args{db.JSON(&hashes)}, &name)
	if err != nil || name == "" {
		return model.Repo{}, err
	}
	return RequireRepo(c, name)
}
