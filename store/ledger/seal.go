package ledger

import (
	"encoding/hex"

	"github.com/prarchive/prarchive/store/db"
)

// Start makes the ledger of a file that has none, in the transaction that gives it the tables. It takes all rows on
// trust, as those of a run. A new file has no rows and no run.
func Start(c *db.Conn, run int64) error {
	f, err := formOf(c)
	if err != nil {
		return err
	}
	if err := f.store(c); err != nil {
		return err
	}
	b := Book{form: f, conn: c, run: func() (int64, error) { return run, nil }}
	b.Reset()
	refs, err := db.Refs(c, `SELECT repo, number FROM _pulls`)
	for i := 0; err == nil && i < len(refs); i++ {
		b.told.sound[refs[i]] = true
		err = b.recordPull(refs[i])
	}
	if err != nil {
		return err
	}
	if err := c.Exec(`INSERT INTO _touched SELECT repo, number, NULL, false FROM _ledger`); err != nil {
		return err
	}
	parts, err := f.allParts(c)
	for i := 0; err == nil && i < len(parts); i++ {
		err = openPart(c, parts[i])
	}
	if err != nil || run != 0 {
		return err
	}
	return f.closeParts(c)
}

// Unsealed gives the run that is being written or that was killed, or 0.
func Unsealed(c *db.Conn) (run int64, err error) {
	err = c.Get(`SELECT id FROM _runs WHERE id = (SELECT max(id) FROM _runs) AND seal IS NULL AND outcome = 'running'`,
		nil, &run)
	return run, err
}

// Begin is for the start of a writer. It keeps the next seal from covering what another program did to the digests.
func (b *Book) Begin() error {
	run, err := Unsealed(b.conn)
	if err != nil {
		return err
	}
	if run == 0 {
		if err := b.conn.Script(`UPDATE _parts SET open = false WHERE open; DELETE FROM _touched`); err != nil {
			return err
		}
	}
	if holds, err := stateHolds(b.conn); err != nil || holds {
		return err
	}
	return b.conn.Exec(`INSERT OR REPLACE INTO _parts VALUES (?, '', x'00', false)`, changedPart)
}

// Seal ends a run, whose row in syncs has all but its outcome. It must be the last work of its transaction.
func (b *Book) Seal(run int64, outcome string) (string, error) {
	if err := b.Record(); err != nil {
		return "", err
	}
	if err := b.addDerivedRows(run); err != nil {
		return "", err
	}
	if err := b.conn.Exec(addVerdicts, run); err != nil {
		return "", err
	}
	if err := b.conn.Exec(`UPDATE _runs SET outcome = ? WHERE id = ?`, outcome, run); err != nil {
		return "", err
	}
	if err := b.closeParts(b.conn); err != nil {
		return "", err
	}
	now, err := state(b.conn)
	if err != nil {
		return "", err
	}
	if err := b.conn.Exec(`UPDATE _runs SET state = ? WHERE id = ?`, now, run); err != nil {
		return "", err
	}
	seal, err := sealOf(b.conn, run)
	if err != nil {
		return "", err
	}
	if err := b.conn.Exec(`UPDATE _runs SET seal = ? WHERE id = ?`, seal, run); err != nil {
		return "", err
	}
	return seal, b.conn.Script(`DELETE FROM _touched; ` + forgetWritten)
}

// A verdict can depend on other pull requests, so it is taken at the end of the run. That of rows which do not match
// their digest is not taken at all.
const addVerdicts = `
	UPDATE _ledger AS l SET (landed_at, verdict) = (
		WITH t (broken) AS (SELECT EXISTS (SELECT 1 FROM _touched WHERE repo = l.repo AND number = l.number AND broken))
		SELECT landed_at, verdict FROM merges, t WHERE repo = l.repo AND number = l.number AND NOT broken
		UNION ALL
		SELECT landed_at, verdict FROM t, (
			SELECT landed_at, verdict FROM _ledger WHERE repo = l.repo AND number = l.number AND run < l.run
			ORDER BY run DESC LIMIT 1)
		WHERE broken)
	WHERE run = ?`

// sealOf works out the seal that a run should have.
func sealOf(c *db.Conn, run int64) (seal string, err error) {
	rows, err := hashRows(c, `
		SELECT coalesce(sealed_as, repo), number, action, digest, landed_at, verdict FROM _ledger WHERE run = ?`, run)
	if err != nil {
		return "", err
	}
	err = eachRow(c, `
		SELECT (SELECT seal FROM _runs WHERE id < r.id ORDER BY id DESC), id, command, started_at, finished_at, outcome,
		       state
		FROM _runs AS r WHERE id = ?`, db.Args{run}, func(values []any) {
		seal = hex.EncodeToString(hash(rows, values...))
	})
	return seal, err
}

// Mark is a run with its seal. It is zero for an archive that has none yet.
type Mark struct {
	Run  int64  `json:"run"`
	Seal string `json:"seal"`
}

// Last gives the last run that is sealed.
func Last(c *db.Conn) (m Mark, err error) {
	err = c.Get(`SELECT id, seal FROM _runs WHERE seal IS NOT NULL ORDER BY id DESC`, nil, &m.Run, &m.Seal)
	return m, err
}

// RunOf gives the run that has a seal, or 0.
func RunOf(c *db.Conn, seal string) (run int64, err error) {
	err = c.Get(`SELECT id FROM _runs WHERE seal = ?`, db.Args{seal}, &run)
	return run, err
}
