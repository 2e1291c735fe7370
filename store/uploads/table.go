package uploads

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

const columns = `address, sha256, content_type, size, failure, failures, retry_at`

func places(u *model.Upload) db.Args {
	return db.Args{
		&u.Address, db.Optional(&u.SHA256), db.Optional(&u.ContentType), db.Optional(&u.Size), db.Optional(&u.Failure),
		&u.Failures, db.Optional(&u.RetryAt),
	}
}

// Where lists the uploads that meet a condition in SQL.
func Where(c *db.Conn, condition string, params ...any) ([]model.Upload, error) {
	return db.All(c, `SELECT `+columns+` FROM _uploads WHERE `+condition, params, places)
}

// Of lists the uploads that a pull request names and that a sync was asked to fetch.
// With the number 0 it takes the whole repository.
func Of(c *db.Conn, ref model.Ref) ([]model.Upload, error) {
	if ref.Number == 0 {
		return Where(c, `address IN (SELECT address FROM _attachments WHERE repo = ?)`, ref.Repo)
	}
	return Where(c, `address IN (SELECT address FROM _attachments WHERE repo = ? AND number = ?)`, ref.Repo, ref.Number)
}

// onOwnGitHub selects the addresses that a pull request names on the hosts in ?3.
// With the number 0 it takes the whole repository.
const onOwnGitHub = `
	SELECT DISTINCT address FROM _attachments
	WHERE repo = ?1 AND ?2 IN (0, number)
	  AND substr(address, 1, instr(address, '/') - 1) IN (SELECT value FROM json_each(?3))`

func ownParams(ref model.Ref, host string) db.Args {
	hosts := []string{host, model.MediaPrefix + host}
	if host == model.PublicHost {
		hosts = append(hosts, model.ContentHosts...)
	}
	return db.Args{ref.Repo, ref.Number, db.JSON(&hosts)}
}

// Want makes a gap of each upload of the archive's own GitHub that a pull request names, until it is fetched.
func Want(c *db.Conn, ref model.Ref, host string) error {
	return c.Exec(`INSERT OR IGNORE INTO _uploads (address) `+onOwnGitHub, ownParams(ref, host)...)
}

// Named lists the uploads that Want would take, with what is known of them.
func Named(c *db.Conn, ref model.Ref, host string) ([]model.Upload, error) {
	return db.All(c, `
		SELECT address, sha256, content_type, size, failure, coalesce(failures, 0), retry_at
		FROM (`+onOwnGitHub+`) LEFT JOIN _uploads USING (address)`, ownParams(ref, host), places)
}

// Put stores what is known of an upload, unless its bytes are stored already or no text names it.
func Put(c *db.Conn, u model.Upload, content func() ([]byte, error)) error {
	var wanted, stored bool
	err := c.Get(`
		SELECT EXISTS (SELECT 1 FROM _attachments WHERE address = ?1)
		  AND NOT EXISTS (SELECT 1 FROM _uploads WHERE address = ?1 AND sha256 IS NOT NULL),
		       EXISTS (SELECT 1 FROM _contents WHERE sha256 = ?2)`, db.Args{u.Address, u.SHA256}, &wanted, &stored)
	if err != nil || !wanted {
		return err
	}
	if u.SHA256 != "" && !stored {
		if err := putContent(c, u, content); err != nil {
			return err
		}
	}
	return c.Exec(`
		INSERT OR REPLACE INTO _uploads (`+columns+`, run) VALUES (?, ?, ?, ?, ?, ?, ?, (
			SELECT coalesce(max(id), 0) + 1 FROM _runs WHERE outcome <> 'running'))`, places(&u)...)
}

func putContent(c *db.Conn, u model.Upload, read func() ([]byte, error)) error {
	content, err := read()
	if err != nil {
		return err
	}
	if digest(content) != u.SHA256 {
		return fmt.Errorf("the bytes of the attachment %s do not have its hash. "+
			"Run `prarchive check` on the archive that they come from", u.Address)
	}
	// The driver takes an empty blob for NULL.
	return c.Exec(`INSERT INTO _contents VALUES (?, coalesce(?, x''))`, u.SHA256, content)
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// Content gives the bytes that have a hash.
func Content(c *db.Conn, sha256 string) (content []byte, err error) {
	var found bool
	err = c.Get(`SELECT true, content FROM _contents WHERE sha256 = ?`, db.Args{sha256}, &found, &content)
	if err == nil && !found {
		return nil, fmt.Errorf("the attachment %s is %w", sha256, db.ErrNotFound)
	}
	return content, err
}

// RemoveUnnamed removes the uploads that no text names any longer, with their bytes.
func RemoveUnnamed(c *db.Conn) error {
	return c.Script(`
		DELETE FROM _uploads WHERE address NOT IN (SELECT address FROM _attachments);
		DELETE FROM _contents WHERE sha256 NOT IN (SELECT sha256 FROM _uploads WHERE sha256 IS NOT NULL)`)
}

// Damage describes the uploads whose bytes are missing or do not have their hash.
func Damage(c *db.Conn) (found []string, err error) {
	hashes, err := db.All(c, `SELECT DISTINCT sha256 FROM _uploads WHERE sha256 IS NOT NULL`, nil, db.One[string])
	for _, hash := range hashes {
		content, err := Content(c, hash)
		switch {
		case err != nil && !errors.Is(err, db.ErrNotFound):
			return nil, err
		case err != nil || digest(content) != hash:
			found = append(found, "the bytes of the attachment "+hash+" are missing or changed")
		}
	}
	return found, err
}
