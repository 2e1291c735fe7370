package read

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/tabular"
	"github.com/prarchive/prarchive/store/uploads"
)

// Upload gives an attachment of a repository by its hash, with its bytes.
func (a *Archive) Upload(ctx context.Context, repo, sha256 string) (u model.Upload, content []byte, err error) {
	content, err = store.Ask(ctx, a.Reader, func(c *db.Conn) ([]byte, error) {
		found, err := uploads.Where(c, `
			sha256 = ? AND EXISTS (SELECT 1 FROM _attachments AS a WHERE a.address = _uploads.address AND +repo = ?)`,
			sha256, repo)
		if err != nil || len(found) == 0 {
			return nil, cmp.Or(err, fmt.Errorf("that attachment is %w", db.ErrNotFound))
		}
		u = found[0]
		return uploads.Content(c, sha256)
	})
	return u, content, err
}

// Content gives the bytes of an attachment by their hash.
func (x *Extract) Content(sha256 string) ([]byte, error) { return uploads.Content(x.conn, sha256) }

// eachContent visits the rows of attachment_contents that the selected pull requests name.
func (x *Extract) eachContent(visit func([]tabular.Value) error) error {
	var hashes []string
	// A pull request that has only now come to match a filter brings its old attachments too.
	after := int64(-1)
	if x.after != nil && !x.filter.picksPulls() {
		after = *x.after
	}
	for _, repo := range x.Repos {
		numbers := x.numbers[repo]
		named, err := uploads.Where(x.conn, `
			sha256 IS NOT NULL AND address IN (SELECT address FROM _attachments
			    WHERE repo = ? AND number IN (SELECT value FROM json_each(?)))
			AND NOT EXISTS (
				SELECT 1 FROM _uploads AS u CROSS JOIN _attachments AS a USING (address)
				WHERE u.sha256 = _uploads.sha256 AND u.run <= ? AND a.repo = ?1)`,
			repo, db.JSON(&numbers), after)
		if err != nil {
			return err
		}
		for _, u := range named {
			hashes = append(hashes, u.SHA256)
		}
	}
	slices.Sort(hashes)
	for _, hash := range slices.Compact(hashes) {
		if err := x.scan(visit, `SELECT * FROM attachment_contents WHERE sha256 = ?`, hash); err != nil {
			return err
		}
	}
	return nil
}
