package read

import (
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// ListFilter narrows a list of pull requests. Zero values let everything through.
type ListFilter struct {
	Repo  string   // "" for all
	Repos []string // each is owner/name, or an owner alone
	// State is open, draft, closed, merged or gone. What GitHub no longer has is not open.
	State                    string
	Author, Label, Milestone string // the author "ghost" is any deleted account
	Base, Release            string
	Verdict                  string
	Checks                   string     // success, failure, pending or none: at the landing, or else now
	Landing                  string     // a value of landed_how, or any, or none
	Since, Until             model.Time // bounds on when it was opened, both included
	LandedSince, LandedUntil model.Time
	Reverted                 bool
	ForcePushedAfterApproval bool
	WithoutGone              bool
	Number                   int
	Words                    Words
	History                  bool // Words also match what was edited away or deleted
	Before                   int  // keeps only lower numbers
	Offset, Limit            int
}

// These are expressions about the row p of _pulls.
const (
	listedVerdict = `(SELECT verdict FROM merges WHERE repo = p.repo AND number = p.number)`
	listedRelease = `(SELECT released_in FROM _shipped WHERE repo = p.repo AND number = p.number)`
	listedChecks  = `iif(landed_how IS NULL, (SELECT checks_state FROM prs WHERE repo = p.repo AND number = p.number), checks_at_merge)`
	// An imported fragment can lack its author, and then it lacks the time of its opening too.
	listedAsDeleted = `(author = 'ghost' OR author IS NULL AND created_at IS NOT NULL)`
	listedReverted  = `EXISTS (SELECT 1 FROM _reverts WHERE reverted_repo = p.repo AND reverted_number = p.number AND standing)`
	// The index _pulls_listed lacks these two columns. Named directly, they would make SQLite pass it over and read every wide row.
	listedAsPresent    = `(SELECT gone_ms IS NULL FROM _pulls WHERE id = p.id)`
	listedFormerAuthor = `(SELECT former_author ->> 'login' FROM _pulls WHERE id = p.id)`
	// The derived column knows only GitHub's own approvals, and not those by comment.
	listedForcePushed = `(force_pushed_after_approval OR force_pushes > 0 AND EXISTS (
		SELECT 1 FROM _approvals AS a CROSS JOIN _items AS i ON i.repo = a.repo AND i.number = a.number AND i.kind = 'head_ref_force_pushed'
		WHERE a.repo = p.repo AND a.number = p.number AND i.occurred_at BETWEEN a.occurred_at AND coalesce(withdrawn_at, '9999') AND a.sha IS NOT i.subject))`
)

// where gives a condition on the row p of _pulls, for all but the words.
func (f *ListFilter) where() (string, db.Args) {
	conditions, params := []string{"true"}, db.Args{}
	add := func(applies bool, condition string, values ...any) {
		if applies {
			conditions, params = append(conditions, condition), append(params, values...)
		}
	}
	equal := func(expression, value string) { add(value != "", expression+" = ?", value) }
	equal("repo", f.Repo)
	add(len(f.Repos) > 0, `repo IN (SELECT repo FROM _repos, json_each(?) WHERE value COLLATE NOCASE IN (repo, substr(repo, 1, instr(repo, '/') - 1)))`, db.JSON(&f.Repos))
	add(f.Number > 0, "number = ?", f.Number)
	add(f.Before > 0, "number < ?", f.Before)
	add(f.WithoutGone, "gone_ms IS NULL") // It has to read every row anyway, and a subquery would only add to that.
	add(f.State == "open" || f.State == "draft", listedAsPresent)
	switch f.State {
	case "draft":
		add(true, "state = 'open' AND draft")
	case "gone":
		add(true, "gone_ms IS NOT NULL")
	default:
		equal("state", f.State)
	}
	if strings.EqualFold(f.Author, "ghost") {
		add(true, listedAsDeleted)
	} else {
		add(f.Author != "", "(author = ? OR coalesce(author, 'ghost') = 'ghost' AND "+listedFormerAuthor+" = ? COLLATE NOCASE)", f.Author, f.Author)
	}
	add(f.Label != "", "EXISTS (SELECT 1 FROM _labels WHERE repo = p.repo AND number = p.number AND label = ? COLLATE NOCASE)", f.Label)
	equal("milestone COLLATE NOCASE", f.Milestone)
	equal("base_ref", f.Base)
	add(f.Since != "", "created_at >= ?", f.Since)
	add(f.Until != "", "created_at <= ?", f.Until)
	add(f.LandedSince != "", "landed_at >= ?", f.LandedSince)
	add(f.LandedUntil != "", "landed_at <= ?", f.LandedUntil)
	if f.Landing == "any" {
		add(true, "landed_how IS NOT NULL")
	} else {
		equal("coalesce(landed_how, 'none')", f.Landing)
	}
	equal(listedRelease, f.Release)
	equal("coalesce("+listedChecks+", 'none')", f.Checks)
	equal(listedVerdict, f.Verdict)
	add(f.Reverted, listedReverted)
	add(f.ForcePushedAfterApproval, listedForcePushed)
	return strings.Join(conditions, " AND "), params
}
