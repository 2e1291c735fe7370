package store

import (
	"context"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// SaveChecks adds the checks of some heads to a pull request. It does nothing if the archive does not have that.
func (w *Writer) SaveChecks(ctx context.Context, repo model.Repo, number int, heads ...HeadChecks) error {
	var reads []model.CheckRead
	var checks []model.Check
	for _, head := range heads {
		head.Refusal = model.CleanText(head.Refusal)
		reads = append(reads, head.CheckRead)
		for _, c := range head.Checks {
			c.SHA = head.SHA
			c.Name = model.CleanText(c.Name)
			c.App = model.CleanText(c.App)
			c.Workflow = model.CleanText(c.Workflow)
			c.Event = model.CleanText(c.Event)
			c.URL = model.CleanText(c.URL)
			checks = append(checks, c)
		}
	}
	return w.write(ctx, func(c *db.Conn) error {
		stored, err := rows.Load(c, repo, number)
		if err != nil || stored.Record == nil {
			return err
		}
		r := *stored.Record
		merge.Checks(&r, checks, reads)
		return stored.Write(c, &r)
	})
}

// HeadChecks is what one read has shown of a head.
type HeadChecks struct {
	model.CheckRead
	Checks []model.Check
}
