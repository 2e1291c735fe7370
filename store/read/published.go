package read

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
)

// Bounded wraps a query so that it gives at most so many rows, and finds them all before it gives the first.
// Only until then can the driver stop it. Without history, its views lack what was deleted, edited away or pushed away.
func Bounded(query string, mostRows int, history bool) (string, error) {
	query, err := oneStatement(query)
	if err != nil {
		return "", err
	}
	var shadows strings.Builder
	if !history {
		if err := staysInViews(query); err != nil {
			return "", err
		}
		for _, view := range dataset.Views() {
			fmt.Fprintf(&shadows, "%s AS NOT MATERIALIZED (%s),\n", view.Name, view.WithoutHistory())
		}
	}
	return fmt.Sprintf("WITH %s answer AS MATERIALIZED (SELECT * FROM (\n%s\n) LIMIT %d) SELECT * FROM answer",
		&shadows,
		query, mostRows), nil
}

// staysInViews refuses the names by which a query could get past the views. SQLite also takes a name in any quotes.
func staysInViews(query string) error {
	previous, depth := "", 0
	for _, token := range sqlToken.FindAllString(query, -1) {
		if strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*") {
			continue
		}
		name := strings.ToLower(strings.Trim(token, "'\"`[]"))
		isTable := slices.ContainsFunc(dataset.Tables, func(t dataset.Table) bool { return t.Name == name })
		depth += map[string]int{"(": 1, ")": -1}[token]
		switch {
		case depth < 0:
			return errors.New("the query closes a parenthesis that it has not opened")
		case isTable || strings.HasPrefix(name, "_search") || name == "sqlite_dbpage" ||
			previous == "main" && token == ".":
			return errors.New("only the views can be asked here, by their plain names. The tool schema lists them")
		}
		previous = name
	}
	return nil
}

// Gone lists the pull requests that GitHub has dropped.
func (a *Archive) Gone(ctx context.Context) (map[model.Ref]bool, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (map[model.Ref]bool, error) {
		gone := map[model.Ref]bool{}
		return gone, db.Each(c, `SELECT repo, number FROM _pulls WHERE gone_ms IS NOT NULL`, nil, db.RefPlaces,
			func(ref model.Ref) { gone[ref] = true })
	})
}

// DropGone takes the rows about what GitHub has dropped out of a report.
func DropGone(report *tabular.Rows, gone map[model.Ref]bool) {
	report.All = slices.DeleteFunc(report.All, func(row []tabular.Value) bool {
		return report.Get(row, "gone_at") != nil || gone[RefIn(report, row)]
	})
}

// RefIn gives the pull request that a row is about, if any.
func RefIn(report *tabular.Rows, row []tabular.Value) model.Ref {
	number, _ := report.Get(row, "number").(int64)
	return model.Ref{Repo: tabular.Text(report.Get(row, "repo")), Number: int(number)}
}

// PublishedStory is Story for the present, without what was deleted, edited away or pushed away.
func (a *Archive) PublishedStory(ctx context.Context, ref model.Ref) (*story.Story, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) (*story.Story, error) {
		s, err := (&Archive{a.On(c)}).Story(ctx, ref, "")
		if err != nil {
			return nil, err
		}
		dropper, err := newHistoryDropper(c)
		if err != nil {
			return nil, err
		}
		return s, dropper.drop(s)
	})
}
