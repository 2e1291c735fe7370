package ledger

import (
	"bytes"
	"slices"

	"github.com/prarchive/prarchive/store/db"
)

// part is a table that belongs to no pull request, or one repository's share of it. It can have a million rows, so its
// digest is compared when a run first writes to it, and taken anew when that run is sealed.
type part struct{ name, repo string }

// These rows of _parts stand for no table.
const (
	saltPart    = "salt"
	changedPart = "the digests themselves" // they did not match the last seal when a run began
)

func partsOf(c *db.Conn, query string) ([]part, error) {
	return db.All(c, query, nil, func(p *part) db.Args { return db.Args{&p.name, &p.repo} })
}

// digestOf is nil for a part with no rows.
func (f form) digestOf(c *db.Conn, p part) ([]byte, error) {
	i := slices.IndexFunc(f.parts, func(t covered) bool { return t.Name == p.name })
	if i < 0 {
		return nil, nil
	}
	rows, err := hashRows(c, f.parts[i].selectRows, p.repo)
	if len(rows) == 0 {
		return nil, err
	}
	return hash(rows), err
}

func (f form) partHolds(c *db.Conn, p part) (bool, error) {
	var stored []byte
	err := c.Get(`SELECT digest FROM _parts WHERE name = ? AND repo = ?`, db.Args{p.name, p.repo},
		&stored)
	if err != nil {
		return false, err
	}
	found, err := f.digestOf(c, p)
	return bytes.Equal(stored, found), err
}

// allParts lists those that have rows or a digest.
func (f form) allParts(c *db.Conn) ([]part, error) {
	query := `SELECT name, repo FROM _parts WHERE name <> '` + saltPart + `'`
	for _, t := range f.parts {
		if t.per() == "repo" {
			query += ` UNION SELECT DISTINCT '` + t.Name + `', repo FROM ` + t.Name
		} else {
			query += ` UNION SELECT '` + t.Name + `', ''`
		}
	}
	return partsOf(c, query)
}

// openParts passes over a part that another program has changed. Its digest stays, so check goes on failing.
func (b *Book) openParts() error {
	written, err := partsOf(b.conn, `
		SELECT name, repo FROM written_parts AS w
		WHERE NOT EXISTS (SELECT 1 FROM _parts WHERE name = w.name AND repo = w.repo AND open)`)
	for _, p := range written {
		if slices.Contains(b.brokenParts, p) {
			continue
		}
		holds, err := b.partHolds(b.committed, p)
		switch {
		case err != nil:
			return err
		case !holds:
			b.brokenParts = append(b.brokenParts, p)
		default:
			if err := openPart(b.conn, p); err != nil {
				return err
			}
		}
	}
	return err
}

func openPart(c *db.Conn, p part) error {
	return c.Exec(`INSERT INTO _parts VALUES (?, ?, NULL, true) ON CONFLICT DO UPDATE SET open = true`, p.name, p.repo)
}

// closeParts takes the digests of the parts that are open.
func (f form) closeParts(c *db.Conn) error {
	open, err := partsOf(c, `SELECT name, repo FROM _parts WHERE open`)
	for _, p := range open {
		digest, err := f.digestOf(c, p)
		if err != nil {
			return err
		}
		err = c.Exec(`UPDATE _parts SET digest = ?, open = false WHERE name = ? AND repo = ?`, digest, p.name, p.repo)
		if err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	if err := c.Exec(`DELETE FROM _parts WHERE digest IS NULL`); err != nil {
		return err
	}
	return c.Exec(`INSERT OR REPLACE INTO _parts VALUES (?, '', ?, false)`, saltPart, newSalt())
}

// state covers the digests of all parts, as they were at the last seal.
func state(c *db.Conn) ([]byte, error) {
	rows, err := hashRows(c, `SELECT name, repo, digest FROM _parts WHERE digest IS NOT NULL`)
	return hash(rows), err
}

func stateHolds(c *db.Conn) (bool, error) {
	var sealed []byte
	if err := c.Get(`SELECT state FROM _runs WHERE seal IS NOT NULL ORDER BY id DESC`, nil, &sealed); err != nil {
		return false, err
	}
	found, err := state(c)
	return sealed == nil || bytes.Equal(sealed, found), err
}
