package read

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Overview is a repository at a glance.
type Overview struct {
	RepoStatus
	Merged, Reverted int
	Months           []Month // in order; those in which nothing happened are left out
	GapGroups        []GapGroup
}

// Month is what happened in one month.
type Month struct {
	Name                    string // such as 2026-02
	Opened, Merged, Reverts int
	// ToFirstReview and ToMerge are sorted lists of hours since a pull request was ready for review. The first is of
	// those that became ready in the month, and the second of those that were merged in it.
	ToFirstReview, ToMerge []float64
}

// Overview sums up a repository, in one pass over its pull requests.
func (a *Archive) Overview(ctx context.Context, repo string) (Overview, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (o Overview, err error) {
		months := map[string]*Month{}
		month := func(at model.Time) *Month {
			name := string(at[:min(len(at), 7)])
			if months[name] == nil {
				months[name] = &Month{Name: name}
			}
			return months[name]
		}
		if err := o.addPulls(c, repo, month); err != nil {
			return o, err
		}
		reverts, err := db.All(c, `SELECT coalesce(occurred_at, '') FROM _reverts WHERE reverted_repo = ? AND landed AND extent = 'whole'`, db.Args{repo}, db.One[model.Time])
		if err != nil {
			return o, err
		}
		for _, at := range reverts {
			month(at).Reverts++
		}
		delete(months, "")
		for _, name := range slices.Sorted(maps.Keys(months)) {
			slices.Sort(months[name].ToFirstReview)
			slices.Sort(months[name].ToMerge)
			o.Months = append(o.Months, *months[name])
		}
		if o.GapGroups, err = gapGroups(c); err != nil {
			return o, err
		}
		o.GapGroups = slices.DeleteFunc(o.GapGroups, func(g GapGroup) bool { return g.Repo != repo })
		err = c.Get(`
			SELECT repo, coalesce(synced_at, ''), (SELECT count(DISTINCT reverted_number) FROM _reverts WHERE reverted_repo = ?1 AND standing
			    AND reverted_number IN (SELECT number FROM _pulls WHERE repo = ?1))
			FROM _repos WHERE repo = ?1`, db.Args{repo}, &o.Repo, &o.SyncedAt, &o.Reverted)
		return o, err
	})
}

func (o *Overview) addPulls(c *db.Conn, repo string, month func(model.Time) *Month) error {
	type times struct {
		open                             bool
		created, ready, reviewed, merged model.Time
	}
	hours := func(from, to model.Time) float64 { return max(to.Std().Sub(from.Std()).Hours(), 0) }
	return db.Each(c, `
		SELECT state IS 'open' AND gone_ms IS NULL, coalesce(created_at, ''), coalesce(ready_at, ''), coalesce(first_review_at, ''), coalesce(landed_at, '')
		FROM _pulls WHERE repo = ?`, db.Args{repo},
		func(t *times) db.Args { return db.Args{&t.open, &t.created, &t.ready, &t.reviewed, &t.merged} },
		func(t times) {
			o.Pulls++
			if month(t.created).Opened++; t.open {
				o.Open++
			}
			if t.ready != "" && t.reviewed != "" {
				m := month(t.ready)
				m.ToFirstReview = append(m.ToFirstReview, hours(t.ready, t.reviewed))
			}
			if t.merged != "" {
				m := month(t.merged)
				o.Merged, m.Merged, m.ToMerge = o.Merged+1, m.Merged+1, append(m.ToMerge, hours(cmp.Or(t.ready, t.created), t.merged))
			}
		})
}
