package store

import (
	"context"
	"io"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/uploads"
)

// MaxUpload is the size of the largest attachment that an archive can hold. SQLite takes no row of a gigabyte.
const MaxUpload = 900 << 20

// SaveUpload stores an upload's bytes, or with no SHA256 its failure.
// Content is only read if the archive lacks those bytes.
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

// NamesUpload reports whether an archived text names an upload.
func (w *Writer) NamesUpload(address string) (named bool, err error) {
	err = w.conn.Get(`SELECT true FROM _attachments WHERE address = ? LIMIT 1`, db.Args{address}, &named)
	return named, err
}
