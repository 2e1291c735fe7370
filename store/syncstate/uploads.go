package syncstate

import (
	"cmp"
	"context"
	"slices"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/uploads"
)

// MissingUploads lists the uploads that a repository's texts name and that the archive does not have. If number is not
// 0, it takes only that pull request. From then on each is a gap, until SaveUpload stores it.
func (s *State) MissingUploads(ctx context.Context, repo model.Repo, number int) (missing []model.Upload, err error) {
	ref := model.Ref{Repo: repo.Name, Number: number}
	err = s.write(ctx, func(c *db.Conn) error {
		host, err := rows.Host(c)
		if err != nil {
			return err
		}
		if err := uploads.Want(c, ref, cmp.Or(host, model.PublicHost)); err != nil {
			return err
		}
		missing, err = uploads.Of(c, ref)
		return err
	})
	return slices.DeleteFunc(missing, func(u model.Upload) bool { return u.SHA256 != "" }), err
}
