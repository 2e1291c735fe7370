package backport

import (
	"slices"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Link is one backport of one original.
type Link struct {
	By       model.Ref  `json:"by"` // its Number is 0 for a commit that was picked straight onto the branch
	Of       model.Ref  `json:"of"`
	Branch   string     `json:"branch"`
	Landed   bool       `json:"landed"`
	Evidence string     `json:"evidence"` // kinds of Evidence, with commas between
	SHA      string     `json:"sha"`
	At       model.Time `json:"occurred_at"`
}

const columns = `repo, number, original_repo, original_number, branch, landed, evidence, sha, occurred_at`

func places(l *Link) db.Args {
	return db.Args{
		&l.By.Repo, db.Optional(&l.By.Number), &l.Of.Repo, &l.Of.Number, db.Optional(&l.Branch), &l.Landed, &l.Evidence,
		db.Optional(&l.SHA), db.Optional(&l.At),
	}
}

// Stored lists all links.
func Stored(c *db.Conn) ([]Link, error) {
	return db.All(c, `SELECT `+columns+` FROM _backports ORDER BY rowid`, nil, places)
}

// compare gives the links that should be stored, and whether they are.
func compare(c *db.Conn) (links []Link, holds bool, err error) {
	if links, err = find(c); err != nil {
		return nil, false, err
	}
	// Rows that cannot be read are damaged, and are replaced like any others that differ.
	stored, readErr := Stored(c)
	return links, readErr == nil && slices.Equal(stored, links), nil
}

// Holds reports whether Refresh would change nothing.
func Holds(c *db.Conn) (bool, error) {
	_, holds, err := compare(c)
	return holds, err
}

// Refresh brings the table _backports up to date. It keeps the order of its rows, so it writes all or none.
func Refresh(c *db.Conn) error {
	links, holds, err := compare(c)
	if err != nil || holds {
		return err
	}
	err = c.Exec(`DELETE FROM _backports`)
	for i := 0; err == nil && i < len(links); i++ {
		err = c.Exec(`INSERT INTO _backports (`+columns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, places(&links[i])...)
	}
	return err
}

// Outcome is a Link with what has become of the backport.
type Outcome struct {
	Link
	Closed     bool   `json:"closed"` // without landing
	ReleasedIn string `json:"released_in,omitzero"`
	Reverted   bool   `json:"reverted"`
}

// Around gives the links of which a pull request is either end, in order of time.
func Around(c *db.Conn, ref model.Ref) ([]Outcome, error) {
	return db.All(c, `
		SELECT `+columns+`, released_in, reverted,
		       NOT landed AND EXISTS (
		           SELECT 1 FROM _pulls WHERE repo = b.repo AND number = b.number AND state = 'closed')
		FROM backports AS b
		WHERE repo = ?1 AND number = ?2 OR original_repo = ?1 AND original_number = ?2
		ORDER BY occurred_at, number, original_number, branch`, db.Args{ref.Repo, ref.Number},
		func(o *Outcome) db.Args {
			return append(places(&o.Link), db.Optional(&o.ReleasedIn), &o.Reverted, &o.Closed)
		})
}
