package read

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/rows"
	"github.com/prarchive/prarchive/store/schema"
	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
)

// Extract is one consistent moment of some pull requests, to be read in bulk.
type Extract struct {
	Host  string
	Repos []string // in order
	Pulls int
	// Owners are the names, such as owner/*, under which the gaps view has a gap of a whole owner that is selected.
	Owners []string

	ctx     context.Context
	conn    *db.Conn
	sel     Selection
	numbers map[string][]int // the selected pull requests of each repository
	whole   map[string]bool  // the repositories that are selected as such
}

// pullsPerQuery bounds what SQLite has to sort at once, and so keeps memory flat.
const pullsPerQuery = 256

// Extract hands the selected pull requests to work. The Extract is valid until work returns.
func (a *Archive) Extract(ctx context.Context, sel Selection, work func(*Extract) error) error {
	_, err := store.Ask(ctx, a.Reader, func(c *db.Conn) (struct{}, error) {
		x := &Extract{ctx: ctx, conn: c, sel: sel, numbers: map[string][]int{}, whole: map[string]bool{}}
		if err := x.resolve(); err != nil {
			return struct{}{}, err
		}
		return struct{}{}, work(x)
	})
	return err
}

func (x *Extract) resolve() error {
	whole, pulls, err := x.sel.resolve(x.conn)
	if err != nil {
		return err
	}
	refs, err := x.sel.among(x.conn, whole, pulls)
	if err != nil {
		return err
	}
	names, err := repoNames(x.conn)
	if err != nil {
		return err
	}
	x.Pulls = len(refs)
	for _, ref := range refs {
		x.numbers[ref.Repo] = append(x.numbers[ref.Repo], ref.Number)
	}
	for _, name := range names {
		if x.whole[name] = !x.sel.named() || slices.Contains(whole, name); x.whole[name] || len(x.numbers[name]) > 0 {
			x.Repos = append(x.Repos, name)
		}
	}
	if x.Owners, err = db.All(x.conn, `SELECT DISTINCT repo FROM _repo_gaps WHERE repo LIKE '%/*' ORDER BY repo`, nil, db.One[string]); err != nil {
		return err
	}
	x.Owners = slices.DeleteFunc(x.Owners, func(name string) bool {
		return x.sel.named() && !slices.ContainsFunc(x.sel.Owners, func(owner string) bool { return strings.EqualFold(owner+"/*", name) })
	})
	x.Host, err = rows.Host(x.conn)
	return err
}

// View is one of Views, with its columns.
type View struct {
	name    string
	Columns []string
	Types   []string // each column's type in SQL, where the view takes the column straight from a table
}

// Name gives the view's name.
func (v View) Name() string { return v.name }

// View looks a view up.
func (x *Extract) View(name string) (View, error) {
	if !slices.Contains(schema.Views(), name) {
		return View{}, fmt.Errorf("there is no view %q", name)
	}
	v := View{name: name}
	err := db.Each(x.conn, `SELECT name, type FROM pragma_table_info(?)`, db.Args{name},
		func(column *[2]string) db.Args { return db.Args{&column[0], &column[1]} },
		func(column [2]string) { v.Columns, v.Types = append(v.Columns, column[0]), append(v.Types, column[1]) })
	return v, err
}

// ownTime names the column that places a row in a period if it belongs to no pull request, as a commit that was pushed directly does.
var ownTime = map[string]string{"reverts": "occurred_at", "branch_commits": "committed_at"}

// EachRow visits a view's rows of one repository, in a fixed order. For a view without a repo column, repo is "".
// Visit may not keep the slice. Progress is told how many more pull requests are done.
func (x *Extract) EachRow(of View, repo string, visit func([]tabular.Value) error, progress func(pulls int)) (err error) {
	all := `SELECT * FROM ` + of.name
	switch {
	// A run's targets and its error can name repositories that are not selected.
	case of.name == "syncs" && x.sel.named():
		columns := strings.NewReplacer("targets", "NULL", "error", "NULL").Replace(strings.Join(of.Columns, ", "))
		return x.scan(visit, `SELECT `+columns+` FROM syncs`)
	case of.name == "attachment_contents":
		return x.eachContent(visit)
	case repo == "":
		return x.scan(visit, all)
	case !slices.Contains(of.Columns, "number"):
		return x.scan(visit, all+` WHERE repo = ?`, repo)
	// Gaps and reverts can name pull requests that are not archived.
	case (of.name == "gaps" || ownTime[of.name] != "") && x.whole[repo] && x.sel.Since+x.sel.Until == "" && !x.sel.Landed:
		defer progress(len(x.numbers[repo]))
		return x.scan(visit, all+` WHERE repo = ? ORDER BY number`, repo)
	// A gap of the whole repository bears on each of its pull requests.
	case of.name == "gaps":
		err = x.scan(visit, all+` WHERE repo = ? AND number IS NULL`, repo)
	case ownTime[of.name] != "" && x.whole[repo]:
		err = x.scan(visit, all+` WHERE repo = ? AND number IS NULL AND coalesce(`+ownTime[of.name]+`, '') BETWEEN ? AND ?`, repo, x.sel.Since, cmp.Or(x.sel.Until, "9999"))
	}
	if err != nil {
		return err
	}
	for numbers := range slices.Chunk(x.numbers[repo], pullsPerQuery) {
		if err := x.scan(visit, all+` WHERE repo = ? AND number IN (SELECT value FROM json_each(?)) ORDER BY number`, repo, db.JSON(&numbers)); err != nil {
			return err
		}
		progress(len(numbers))
	}
	return nil
}

func (x *Extract) scan(visit func([]tabular.Value) error, query string, params ...any) error {
	found, err := x.conn.Query(query, params...) //nolint:rowserrcheck // EachRow checks it.
	if err != nil {
		return err
	}
	return cmp.Or(db.EachRow(found, visit), context.Cause(x.ctx))
}

// Stories visits the story of each selected pull request. Only with history has it what was edited away, deleted or pushed away.
func (x *Extract) Stories(history bool, progress func(done, total int), visit func(*story.Story) error) error {
	dropper, err := newHistoryDropper(x.conn)
	if err != nil {
		return err
	}
	refs, err := x.sel.refs(x.conn)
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
