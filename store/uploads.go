package store

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/prarchive/prarchive/store/internal/db"
	"github.com/prarchive/prarchive/store/internal/repos"
	"github.com/prarchive/prarchive/store/internal/uploads"
	"github.com/prarchive/prarchive/store/model"
)

// MaxUpload is the size of the largest attachment that an archive can hold. SQLite takes no row of a gigabyte.
const MaxUpload = 900 << 20

// MissingUploads lists the uploads that a repository's texts name and that the archive does not have. If number is not 0,
// it takes only that pull request. From then on each is a gap, until SaveUpload stores it.
func (w *Writer) MissingUploads(ctx context.Context, repo model.Repo, number int) (missing []model.Upload, err error) {
	ref := model.Ref{Repo: repo.Name, Number: number}
	err = w.write(ctx, func(c *db.Conn) error {
		host, err := repos.Host(c)
		if err != nil {
			return err
		}
		if err := uploads.Want(c, ref, cmp.Or(host, "github.com")); err != nil {
			return err
		}
		missing, err = uploads.Of(c, ref)
		return err
	})
	return slices.DeleteFunc(missing, func(u model.Upload) bool { return u.SHA256 != "" }), err
}

// SaveUpload stores an upload's bytes, or with no SHA256 its failure. Content is only read if the archive lacks those bytes.
func (w *Writer) SaveUpload(ctx context.Context, u model.Upload, content io.Reader) error {
	u.Failure = model.CleanText(u.Failure)
	return w.write(ctx, func(c *db.Conn) error {
		return uploads.Put(c, u, func() ([]byte, error) {
			whole := make([]byte, u.Size)
			_, err := io.ReadFull(content, whole)
			return whole, err
		})
	})
}

// Upload gives an attachment of a repository by its hash, with its bytes.
func (a *Archive) Upload(ctx context.Context, repo, sha256 string) (u model.Upload, content []byte, err error) {
	content, err = read(ctx, a, func(c *db.Conn) ([]byte, error) {
		found, err := uploads.Where(c, `sha256 = ? AND EXISTS (SELECT 1 FROM _attachments AS a WHERE a.address = _uploads.address AND +repo = ?)`, sha256, repo)
		if err != nil || len(found) == 0 {
			return nil, cmp.Or(err, fmt.Errorf("that attachment is %w", ErrNotFound))
		}
		u = found[0]
		return uploads.Content(c, sha256)
	})
	return u, content, err
}

// Content gives the bytes of an attachment by their hash.
func (x *Extract) Content(sha256 string) ([]byte, error) { return uploads.Content(x.conn, sha256) }

// eachContent visits the rows of attachment_contents that the selected pull requests name.
func (x *Extract) eachContent(visit func([]Value) error) error {
	var hashes []string
	for _, repo := range x.Repos {
		numbers := x.numbers[repo]
		named, err := uploads.Where(x.conn, `
			sha256 IS NOT NULL AND address IN (SELECT address FROM _attachments WHERE repo = ? AND number IN (SELECT value FROM json_each(?)))`, repo, db.JSON(&numbers))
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

// UploadAddress gives the model.Upload's Address for a link, or "" if that is not shaped like GitHub's uploads.
func UploadAddress(link string) string { return uploads.Address(link) }

// NamesUpload reports whether an archived text names an upload.
func (w *Writer) NamesUpload(address string) (named bool, err error) {
	err = w.conn.Get(`SELECT true FROM _attachments WHERE address = ? LIMIT 1`, db.Args{address}, &named)
	return named, err
}
