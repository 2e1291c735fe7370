package read

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/ledger"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
)

// Extract is one consistent moment of some pull requests, to be read in bulk.
type Extract struct {
	// Archive answers other questions about the same moment.
	Archive *Archive
	Host    string
	Repos   []string // in order
	Pulls   int
	// Owners are the names, such as owner/*, under which the gaps view has a gap of a whole owner that is selected.
	Owners []string
	// Mark is the run whose changes the Extract is sure to hold, with the last seal.
	Mark    ledger.Mark
	Changed []model.Ref // see KeepChanged

	after   *int64
	changed map[string][]int // Changed, by repository
	ctx     context.Context
	conn    *db.Conn
	filter  Filter
	refs    []model.Ref
	chosen  []model.Ref         // the refs before KeepChanged
	numbers map[string][]int    // the selected pull requests of each repository
	drawn   map[string][]string // if it is a sample, the direct pushes in it, by repository
	whole   map[string]bool     // the repositories that are selected as such
}

// pullsPerQuery bounds what SQLite has to sort at once, and so keeps memory flat.
const pullsPerQuery = 256

// Extract hands the selected pull requests to work. The Extract is valid until work returns.
// Sample may be nil. Otherwise it gives a query for the repo, the number and the commit of all that is to be taken.
func (a *Archive) Extract(ctx context.Context, f Filter, sample func(Filter) string, work func(*Extract) error) error {
	_, err := store.Ask(ctx, a.Reader, func(c *db.Conn) (struct{}, error) {
		x := &Extract{Archive: &Archive{a.On(c)}, ctx: ctx, conn: c, filter: f, whole: map[string]bool{}}
		if err := x.resolve(sample); err != nil {
			return struct{}{}, err
		}
		return struct{}{}, work(x)
	})
	return err
}

func (x *Extract) resolve(sample func(Filter) string) (err error) {
	if x.filter, err = x.filter.resolve(x.conn); err != nil {
		return err
	}
	if err := x.choose(sample); err != nil {
		return err
	}
	x.chosen = x.refs
	x.setRefs(x.refs)
	if x.Mark, err = ledger.Continuable(x.conn); err != nil {
		return err
	}
	type repo struct {
		name  string
		whole bool
	}
	err = db.Each(x.conn, `SELECT repo, `+x.filter.inWholeRepos()+` FROM repos ORDER BY repo`, nil,
		func(r *repo) db.Args { return db.Args{&r.name, &r.whole} }, func(r repo) {
			x.whole[r.name] = r.whole
			if r.whole || len(x.numbers[r.name]) > 0 {
				x.Repos = append(x.Repos, r.name)
			}
		})
	if err != nil {
		return err
	}
	x.Owners, err = db.All(x.conn, `
		SELECT DISTINCT repo FROM _repo_gaps WHERE repo LIKE '%/*' AND `+x.filter.OwnersLists()+` ORDER BY repo`,
		nil, db.One[string])
	if err != nil {
		return err
	}
	x.Host, err = rows.Host(x.conn)
	return err
}

func (x *Extract) setRefs(refs []model.Ref) {
	x.refs, x.Pulls, x.numbers = refs, len(refs), map[string][]int{}
	for _, ref := range refs {
		x.numbers[ref.Repo] = append(x.numbers[ref.Repo], ref.Number)
	}
}

// Refs lists the selected pull requests in order.
func (x *Extract) Refs() []model.Ref { return x.refs }

func (x *Extract) choose(sample func(Filter) string) error {
	query := `SELECT repo, number, NULL FROM prs AS p WHERE ` + x.filter.Where()
	if sample != nil {
		query, x.drawn = sample(x.filter), map[string][]string{}
	}
	type row struct {
		model.Ref
		sha string
	}
	return db.Each(x.conn, query+` ORDER BY repo, number`, nil,
		func(r *row) db.Args { return db.Args{&r.Repo, db.Optional(&r.Number), db.Optional(&r.sha)} }, func(r row) {
			if r.Number == 0 {
				x.drawn[r.Repo] = append(x.drawn[r.Repo], r.sha)
			} else {
				x.refs = append(x.refs, r.Ref)
			}
		})
}

// eachLoose visits the chosen rows of a view that belong to no pull request. They have no label and no state, but they
// have a date.
func (x *Extract) eachLoose(of dataset.View, repo string, visit func([]tabular.Value) error) error {
	narrowing, query := x.filter.BesidesRepos(), `SELECT * FROM `+of.Name+` WHERE repo = ?1 AND `
	if of.Has("number") {
		query += `number IS NULL AND `
	}
	switch {
	case !x.whole[repo]:
		return nil
	case x.drawn != nil:
		commit := "sha"
		if !of.Has(commit) {
			commit = "after_sha"
		}
		return x.scan(visit, query+commit+` IN (SELECT value FROM json_each(?2))`, repo, db.JSON(new(x.drawn[repo])))
	case of.Name == "direct_pushes":
		return x.scan(visit, query+narrowing.ChosenCommits()+` ORDER BY occurred_at, branch, seq`, repo)
	case len(narrowing.without(activeKey, landedKey)) > 0:
		return nil
	}
	return x.scan(visit, query+narrowing.condition(func(_ qualifier, t Term) string {
		return during("coalesce(" + of.DatedBy + ", '0000')")(t.Values)
	}), repo)
}

// EachRow visits a view's rows of one repository, in a fixed order. For a view without a repo column, repo is "".
// Visit may not keep the slice. Progress is told how many more pull requests are done.
func (x *Extract) EachRow(
	of dataset.View, repo string, visit func([]tabular.Value) error, progress func(pulls int),
) (err error) {
	all, narrowing := `SELECT * FROM `+of.Name, x.filter.BesidesRepos()
	switch {
	// A run's targets and its error can name repositories that are not selected.
	case of.Name == "syncs" && len(narrowing) < len(x.filter):
		columns := strings.NewReplacer("targets", "NULL", "error", "NULL").Replace(strings.Join(of.ColumnNames(), ", "))
		return x.scan(visit, `SELECT `+columns+` FROM syncs`)
	case of.Name == "attachment_contents":
		return x.eachContent(visit)
	case of.Name == "issues":
		// They belong to no one pull request, so an export of changes has them all.
		return x.scan(visit, all+` WHERE (issue_repo, issue_number) IN (
			SELECT issue_repo, issue_number FROM pr_closing_issues
			WHERE (repo, number) IN (SELECT value ->> 'repo', value ->> 'number' FROM json_each(?))) ORDER BY 1, 2`,
			db.JSON(&x.chosen))
	case repo == "":
		return x.scan(visit, all)
	case !of.Has("number") && of.DatedBy != "":
		return x.eachLoose(of, repo, visit)
	case !of.Has("number"):
		return x.scan(visit, all+` WHERE repo = ?`, repo)
	case of.Name == "gaps" || of.Name == "ledger" || of.DatedBy != "":
		if x.whole[repo] && !x.filter.picksPulls() && x.drawn == nil {
			defer progress(len(x.numbers[repo]))
			return x.eachOfRepo(of, repo, visit)
		}
	}
	switch {
	// A gap of the whole repository bears on each of its pull requests.
	case of.Name == "gaps":
		err = x.scan(visit, all+` WHERE repo = ? AND number IS NULL`, repo)
	case of.DatedBy != "":
		err = x.eachLoose(of, repo, visit)
	}
	if err != nil {
		return err
	}
	for numbers := range slices.Chunk(x.numbers[repo], pullsPerQuery) {
		err = x.scan(visit, all+` WHERE repo = ? AND number IN (SELECT value FROM json_each(?)) ORDER BY number`,
			repo, db.JSON(&numbers))
		if err != nil {
			return err
		}
		progress(len(numbers))
	}
	return nil
}

// eachOfRepo is for the views that can name a pull request which is not archived, or none.
func (x *Extract) eachOfRepo(of dataset.View, repo string, visit func([]tabular.Value) error) error {
	all := `SELECT * FROM ` + of.Name + ` WHERE repo = ?1`
	if x.after == nil {
		return x.scan(visit, all+` ORDER BY number`, repo)
	}
	if err := x.scan(visit, all+` AND number IS NULL`, repo); err != nil {
		return err
	}
	return x.scan(visit, all+` AND number IN (SELECT value FROM json_each(?2)) ORDER BY number`, repo,
		db.JSON(new(x.changed[repo])))
}

func (x *Extract) scan(visit func([]tabular.Value) error, query string, params ...any) error {
	found, err := x.conn.Query(query, params...) //nolint:rowserrcheck // EachRow checks it.
	if err != nil {
		return err
	}
	return cmp.Or(db.EachRow(found, visit), context.Cause(x.ctx))
}

// Stories visits the stories of some pull requests.
// Only with history has it what was edited away, deleted or pushed away.
func (x *Extract) Stories(
	refs []model.Ref, history bool, progress func(done, total int), visit func(*story.Story) error,
) error {
	dropper, err := newHistoryDropper(x.conn)
	if err != nil {
		return err
	}
	return rows.Each(x.ctx, x.conn, refs, progress, func(stored rows.Stored) error {
		s, err := storyOf(x.conn, stored.Record, "")
		if err == nil && !history {
			err = dropper.drop(s)
		}
		if err != nil {
			return err
		}
		return visit(s)
	})
}
