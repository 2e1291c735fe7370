package syncstate

import (
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// AddDue makes a pull request due. If it is due already, it keeps its cause and gains whatever else the want says.
func AddDue(c *db.Conn, repo string, want model.Want) error {
	return c.Exec(`
		INSERT INTO _due (repo, number, cause, alone, fingerprint, items, threads)
		VALUES (?, ?, ?, ?, nullif(?, ''), nullif(?, 0), nullif(?, 0))
		ON CONFLICT DO UPDATE SET
			alone = max(alone, excluded.alone),
			fingerprint = coalesce(excluded.fingerprint, fingerprint),
			items = coalesce(excluded.items, items),
			threads = coalesce(excluded.threads, threads)`,
		repo, want.Number, want.Cause, want.Alone, want.Fingerprint, want.Items, want.Threads)
}

// AddAlone asks for a read of one pull request by itself, which is the only kind that can prove a deletion.
func AddAlone(c *db.Conn, ref model.Ref) error {
	return AddDue(c, ref.Repo, model.Want{Entry: model.Entry{Number: ref.Number}, Cause: model.CauseDoubt, Alone: true})
}

// AddAccount makes every pull request due that still shows an account as it was before it was renamed or deleted.
func AddAccount(c *db.Conn, was model.Account) error {
	return c.Exec(`
		INSERT OR IGNORE INTO _due (repo, number, cause, alone)
		SELECT repo, number, ?3, 0 FROM _pulls
		WHERE gone_ms IS NULL AND (repo, number) IN (
			SELECT repo, number FROM _items WHERE actor_id = ?1 AND actor = ?2 COLLATE BINARY AND gone_ms IS NULL
			UNION SELECT repo, number FROM _pulls WHERE author_id = ?1 AND author = ?2 COLLATE BINARY)`,
		was.ID, was.Login, model.CauseChanged)
}

// RemoveDue takes a pull request off the list.
func RemoveDue(c *db.Conn, ref model.Ref) error {
	return c.Exec(`DELETE FROM _due WHERE repo = ? AND number = ?`, ref.Repo, ref.Number)
}
