package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/store/direct"
	"github.com/prarchive/prarchive/store/story"
)

// Extract is one consistent moment of some pull requests, to be read in bulk.
type Extract struct {
	ctx    context.Context
	s      *session
	sel    Selection
	Host   string
	Repos  []string // in order
	Pulls  int
	runs   map[string][]run
	whole  map[string]bool
	second *session // at the same moment as s, or nil
}

// run is the numbers from first to last, in which every archived pull request is selected.
type run struct{ first, last, pulls int }

// longestRun bounds what SQLite has to sort at once.
const longestRun = 256

// Extract hands work the selected pull requests. The Extract is valid until work returns.
func (a *Archive) Extract(ctx context.Context, sel Selection, work func(*Extract) error) (err error) {
	second, err := newSession(ctx, a.db)
	if err != nil {
		return explain(a.path, err)
	}
	defer func() { err = errors.Join(err, second.close()) }()
	var before, after int
	if err := second.get(`PRAGMA data_version`, nil, &before); err != nil {
		return explain(a.path, err)
	}
	_, err = read(ctx, a, func(s *session) (_ struct{}, err error) {
		x := &Extract{ctx: ctx, s: s, sel: sel, runs: map[string][]run{}, whole: map[string]bool{}}
		// A transaction's moment is that of its first read. If nothing was committed between
		// the second session's two looks at the version, the two moments are the same.
		if x.Host, err = s.setting("host"); err == nil {
			err = second.script(`BEGIN; SELECT count(*) FROM _settings`)
			defer func() { _ = second.script("ROLLBACK") }() // nothing was written
		}
		if err == nil {
			err = cmp.Or(second.get(`PRAGMA data_version`, nil, &after), x.plan())
		}
		if before == after {
			x.second = second
		}
		if err == nil {
			err = work(x)
		}
		return struct{}{}, err
	})
	return err
}

// Lanes gives Extracts that goroutines can read at once, until ctx ends: two, or one if a writer came between them.
func (x *Extract) Lanes(ctx context.Context) (lanes []*Extract) {
	for _, s := range []*session{x.s, x.second} {
		if lane := *x; s != nil {
			lane.ctx, lane.s, lane.second = ctx, s, nil
			lanes = append(lanes, &lane)
		}
	}
	return lanes
}

func (x *Extract) plan() error {
	whole, pulls, err := x.sel.resolve(x.s)
	if err != nil {
		return err
	}
	refs, err := x.sel.among(x.s, whole, pulls)
	if err != nil {
		return err
	}
	names, err := all(x.s, `SELECT repo FROM _repos ORDER BY repo`, nil, single[string])
	dated := x.sel.Since != "" || x.sel.Until != ""
	for _, name := range names {
		x.whole[name] = !x.sel.named() || slices.Contains(whole, name)
	}
	for _, ref := range refs {
		runs := x.runs[ref.Repo]
		if n := len(runs) - 1; n >= 0 && runs[n].pulls < longestRun && (x.whole[ref.Repo] && !dated || runs[n].last+1 == ref.Number) {
			runs[n].last, runs[n].pulls = ref.Number, runs[n].pulls+1
		} else {
			x.runs[ref.Repo] = append(runs, run{ref.Number, ref.Number, 1})
		}
	}
	for _, name := range names {
		if x.whole[name] && !dated {
			x.runs[name] = closeHoles(x.runs[name])
		}
		if x.whole[name] || len(x.runs[name]) > 0 {
			x.Repos = append(x.Repos, name)
		}
	}
	x.Pulls = len(refs)
	return err
}

// closeHoles makes runs cover every number, for gaps and reverts name pull requests that are not archived.
func closeHoles(runs []run) []run {
	runs = append(runs, run{last: 1 << 31})
	for i, next := 0, 0; i < len(runs); i++ {
		runs[i].first, next = next, runs[i].last+1
	}
	return runs
}

// View is one of Views, with its columns.
type View struct {
	name    string
	Columns []string
}

// Name is the view's name.
func (v View) Name() string { return v.name }

// View looks a view up.
func (x *Extract) View(name string) (View, error) {
	if !slices.Contains(Views(), name) {
		return View{}, fmt.Errorf("there is no view %q", name)
	}
	columns, err := all(x.s, `SELECT name FROM pragma_table_info(?)`, args{name}, single[string])
	return View{name, columns}, err
}

// Rows streams a view's rows of one repository, in a fixed order. For a view that has no repo, that is "".
// Row may keep neither its slice nor the bytes. Progress is told how many more pull requests are done.
func (x *Extract) Rows(of View, repo string, row func([]direct.Cell) error, progress func(pulls int)) (err error) {
	view := of.name
	switch {
	case repo == "":
		return x.scan(`SELECT * FROM `+view, row, args{})
	case !slices.Contains(of.Columns, "number"):
		return x.scan(`SELECT * FROM `+view+` WHERE repo = ?`, row, args{repo})
	}
	// A gap of the whole repository bears on each of its pull requests.
	if view == "gaps" {
		err = x.scan(`SELECT * FROM gaps WHERE repo = ? AND number IS NULL`, row, args{repo})
	} else if view == "reverts" && x.whole[repo] {
		err = x.scan(`SELECT * FROM reverts WHERE repo = ? AND number IS NULL AND coalesce(occurred_at, '') BETWEEN ? AND ?`, row,
			args{repo, string(x.sel.Since), string(cmp.Or(x.sel.Until, "9999"))})
	}
	for _, r := range x.runs[repo] {
		if err != nil {
			break
		}
		err = x.scan(`SELECT * FROM `+view+` WHERE repo = ? AND number BETWEEN ? AND ? ORDER BY number`, row, args{repo, int64(r.first), int64(r.last)})
		progress(r.pulls)
	}
	return err
}

func (x *Extract) scan(query string, row func([]direct.Cell) error, params args) error {
	return cmp.Or(x.s.scanMapped(query, params, row), context.Cause(x.ctx))
}

// Stories tells each selected pull request.
func (x *Extract) Stories(progress func(done, total int), visit func(*story.Story) error) error {
	return eachHeld(x.ctx, x.s, x.sel, progress, func(h held) error {
		told, err := tell(x.s, h.record, "")
		if err != nil {
			return err
		}
		return visit(told)
	})
}
