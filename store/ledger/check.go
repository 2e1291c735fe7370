package ledger

import (
	"cmp"
	"fmt"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Checker holds one moment of an archive to its ledger.
type Checker struct {
	form
	conn    *db.Conn
	running bool // a run is not sealed yet
	changed bool // that run, or the making of a temporary copy, may have opened parts and touched pull requests
}

// NewChecker needs a connection that stays in one transaction. Copied means that it reads an upgraded copy.
func NewChecker(c *db.Conn, copied bool) (Checker, error) {
	f, err := formOf(c)
	if err != nil {
		return Checker{}, err
	}
	run, err := Unsealed(c)
	return Checker{form: f, conn: c, running: run != 0, changed: run != 0 || copied}, err
}

// Missing lists the pull requests that have a digest or other rows, and no row of their own.
func (k Checker) Missing() ([]model.Ref, error) {
	query := `
		SELECT repo, number FROM (SELECT repo, number, max(run), digest FROM _ledger GROUP BY 1, 2)
		WHERE digest IS NOT NULL`
	for _, t := range dataset.Tables {
		if t.Of == dataset.OfPull && !t.ByRepo {
			query += ` UNION SELECT DISTINCT repo, number FROM ` + t.Name
		}
	}
	return db.Refs(k.conn, `
		SELECT repo, CAST(number AS INTEGER) FROM (`+query+` EXCEPT SELECT repo, number FROM _pulls)`)
}

// Holds reports whether a pull request's rows match its last digest.
func (k Checker) Holds(ref model.Ref) (bool, error) { return k.holds(k.conn, ref) }

// OtherVerdicts lists the pull requests whose landing or verdict is not the one that was sealed.
func (k Checker) OtherVerdicts() ([]model.Ref, error) {
	return db.Refs(k.conn, `
		SELECT repo, number FROM (SELECT repo, number, max(run), landed_at, verdict FROM _ledger GROUP BY 1, 2) AS l
		WHERE (l.landed_at, l.verdict) IS NOT (
			SELECT landed_at, verdict FROM merges WHERE repo = l.repo AND number = l.number)
		  AND NOT EXISTS (SELECT 1 FROM _touched WHERE repo = l.repo AND number = l.number AND ?)`, k.changed)
}

// Faults describes what is wrong with the seals, and with all that belongs to no pull request.
func (k Checker) Faults() (faults []string, err error) {
	if faults, err = k.sealFaults(); err != nil {
		return nil, err
	}
	switch holds, err := stateHolds(k.conn); {
	case err != nil:
		return nil, err
	case !holds:
		faults = append(faults, "the digests of what belongs to no pull request are not those that were sealed")
	}
	parts, err := k.allParts(k.conn)
	for _, p := range parts {
		var open bool
		err := k.conn.Get(`SELECT open AND ? FROM _parts WHERE name = ? AND repo = ?`,
			db.Args{k.changed, p.name, p.repo}, &open)
		holds, readErr := k.partHolds(k.conn, p)
		switch {
		case err != nil || readErr != nil:
			return nil, cmp.Or(err, readErr)
		case !open && !holds:
			faults = append(faults, fmt.Sprintf("the rows of %s in %s are not those that were sealed",
				cmp.Or(p.repo, "the archive"), p.name))
		}
	}
	return faults, err
}

func (k Checker) sealFaults() (faults []string, err error) {
	marks, err := db.All(k.conn, `
		SELECT id, coalesce(seal, '') FROM _runs
		WHERE id >= (SELECT min(id) FROM _runs WHERE seal IS NOT NULL OR state IS NOT NULL)
		  AND NOT (? AND id = (SELECT max(id) FROM _runs))`,
		db.Args{k.running}, func(m *Mark) db.Args { return db.Args{&m.Run, &m.Seal} })
	for _, m := range marks {
		seal, err := sealOf(k.conn, m.Run)
		switch {
		case err != nil:
			return nil, err
		case seal != m.Seal:
			faults = append(faults, fmt.Sprintf("the ledger of run %d does not match its seal", m.Run))
		}
	}
	if err != nil {
		return nil, err
	}
	// A rename gives each pull request a new row, so the last one always has its present name.
	loose, err := db.All(k.conn, `
		SELECT 'the ledger has rows of run ' || run || ', which has no seal' FROM _ledger
		WHERE run NOT IN (SELECT id FROM _runs WHERE seal IS NOT NULL OR ?1 AND id = (SELECT max(id) FROM _runs))
		UNION
		SELECT 'the ledger has rows that were moved to ' || repo FROM _ledger AS l
		WHERE sealed_as IS NOT NULL AND NOT ?1
		  AND NOT EXISTS (SELECT 1 FROM _ledger WHERE repo = l.repo AND number = l.number AND run > l.run)`,
		db.Args{k.running}, db.One[string])
	return append(faults, loose...), err
}
