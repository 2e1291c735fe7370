package read

import (
	"context"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
)

// Audience says who can read a repository on GitHub.
type Audience struct {
	Repo   string
	Former []string
	// Public means that a source has said so, and that GitHub still serves it.
	Public bool
	// Private means that a source has said so, or that it may well be: GitHub no longer serves it,
	// or a token read it and did not tell. A repository is neither if it is only known from files that do not say.
	Private bool
}

// Audiences lists all repositories by name.
func (a *Archive) Audiences(ctx context.Context) ([]Audience, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) ([]Audience, error) {
		return db.All(c, `
			WITH r AS (
				SELECT *, repo IN (SELECT repo FROM _repo_gaps WHERE reason = 'unavailable') AS withdrawn FROM _repos)
			SELECT repo, former_names, visibility IS 'public' AND NOT withdrawn,
			       withdrawn OR coalesce(
			           visibility = 'private',
			           EXISTS (SELECT 1 FROM _pulls
			                   WHERE repo = r.repo AND (instr(reads, '"graphql"') OR instr(reads, '"rest"')))
			           AND NOT EXISTS (SELECT 1 FROM _runs WHERE command = 'demo' AND targets = r.repo))
			FROM r
			ORDER BY repo`,
			nil, func(a *Audience) db.Args { return db.Args{&a.Repo, db.JSON(&a.Former), &a.Public, &a.Private} })
	})
}
