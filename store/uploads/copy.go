package uploads

import (
	"context"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Copy takes from another archive the uploads that a text here names, which leaves out those that were forgotten.
func Copy(ctx context.Context, to, from *db.Conn) error {
	theirs, err := Where(from, `true`)
	if err != nil {
		return err
	}
	for _, u := range theirs {
		if err := to.Write(ctx, func(to *db.Conn) error { return copyOne(to, from, u) }); err != nil {
			return err
		}
	}
	return nil
}

// copyOne takes a failure only if it has been tried more often there than here.
func copyOne(to, from *db.Conn, u model.Upload) error {
	ours, err := Where(to, `address = ? AND failures >= ?`, u.Address, u.Failures)
	if err != nil || len(ours) > 0 && u.SHA256 == "" {
		return err
	}
	return Put(to, u, func() ([]byte, error) { return Content(from, u.SHA256) })
}
