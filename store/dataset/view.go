package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// View describes one of the views in migrations/views. About, More and the meanings are Markdown, for the manual.
type View struct {
	Name    string
	About   string // its first sentence says what the view holds
	More    string // what follows the columns, if anything
	Columns []Column
	// DatedBy names the column that places a row in a period if the row belongs to no pull request.
	DatedBy string
	// History says which rows and values were deleted, edited away or pushed away, besides the rows that have a
	// gone_at.
	History []History
}

// History is a condition in SQL under which a column holds history. With no column, the whole row does.
type History struct{ Column, When string }

// always marks a view that holds nothing but history, or that cannot tell which of its rows are.
var always = []History{{When: "true"}}

// WithoutHistory is a query for the rest of the view.
func (v View) WithoutHistory() string {
	columns, gone := v.ColumnNames(), []string{"false"}
	for i, name := range columns {
		columns[i] = `"` + name + `"`
	}
	if v.Has("gone_at") {
		gone = append(gone, "gone_at IS NOT NULL")
	}
	if v.Has("number") {
		gone = append(gone, "EXISTS (SELECT 1 FROM _pulls WHERE repo = v.repo AND number = v.number AND "+
			"gone_ms IS NOT NULL)")
	}
	for _, h := range v.History {
		if i := slices.Index(v.ColumnNames(), h.Column); i >= 0 {
			columns[i] = fmt.Sprintf("iif(%s, NULL, %s) AS %[2]s", h.When, h.Column)
		} else {
			gone = append(gone, h.When)
		}
	}
	return fmt.Sprintf("SELECT %s FROM main.%s AS v WHERE (%s) IS NOT true", strings.Join(columns, ", "), v.Name,
		strings.Join(gone, " OR "))
}

// Column is one column of a view.
type Column struct {
	Name    string
	Type    Type
	Privacy Privacy
	Meaning string
}

// Type is what a column holds.
type Type string

// The types.
const (
	Text    Type = "text"
	Integer Type = "integer"
	Float   Type = "float"
	Flag    Type = "flag"
	Time    Type = "time"
	Bytes   Type = "bytes"
)

// Privacy says what a column tells about people, and so what a pseudonymised export makes of it.
type Privacy int

// A column with no stated privacy is treated as Secret, and fails a test.
const (
	Plain Privacy = iota + 1 // prarchive's own words, times and counts

	// These name accounts.
	Login
	Logins // with commas between
	AccountID

	// These can be looked up on GitHub.
	RepoName
	Number // of a pull request or an issue
	ID
	Hash
	Key

	// These are texts.
	Name    // one that a project has chosen, such as that of a label, a branch or a file
	Prose   // what someone has written
	Subject // any of the above, by the row's kind
	Secret  // it can hold anything, and is left out
)

// Views lists the views of all datasets.
func Views() (views []View) {
	for _, d := range All {
		views = append(views, d.Views...)
	}
	return views
}

// ViewNames names the views of all datasets.
func ViewNames() (names []string) {
	for _, v := range Views() {
		names = append(names, v.Name)
	}
	return names
}

// FindView gives the view of a name.
func FindView(name string) (View, bool) {
	for _, v := range Views() {
		if v.Name == name {
			return v, true
		}
	}
	return View{}, false
}

// ColumnNames names the view's columns in order.
func (v View) ColumnNames() []string {
	names := make([]string, len(v.Columns))
	for i, c := range v.Columns {
		names[i] = c.Name
	}
	return names
}

// Has reports whether the view has a column.
func (v View) Has(column string) bool { return slices.Contains(v.ColumnNames(), column) }

// Accounts is a query for every login in the archive, once for each id that it has there. The id can be NULL.
func Accounts() string {
	var parts []string
	for _, d := range All {
		for _, v := range d.Views {
			for _, c := range v.Columns {
				if c.Privacy == Login && v.Has(c.Name+"_id") {
					parts = append(parts, fmt.Sprintf("SELECT %[1]s, %[1]s_id FROM %[2]s", c.Name, v.Name))
				}
			}
		}
		if d.MoreAccounts != "" {
			parts = append(parts, d.MoreAccounts)
		}
	}
	return strings.Join(parts, "\nUNION ")
}

// These columns mean the same in many views.
var (
	repo        = Column{"repo", Text, RepoName, "The repository, by its current name"}
	number      = Column{"number", Integer, Number, "The pull request"}
	githubID    = Column{"github_id", Integer, ID, "GitHub's number for it"}
	actor       = Column{"actor", Text, Login, "Who did it"}
	author      = Column{"author", Text, Login, "Who wrote it"}
	authorIsBot = Column{"author_is_bot", Flag, Plain, "The author is [a bot](rules.md#what-counts-as-an-approval)"}
	occurredAt  = Column{"occurred_at", Time, Plain, "When it happened"}
)

func idOf(account string) Column {
	return Column{account + "_id", Integer, AccountID, "The id of `" + account + "`, which outlasts a change of login"}
}

func typeOf(account string) Column {
	return Column{account + "_type", Text, Plain, "The kind of account that `" + account + "` is"}
}

// of gives the view's column of some name, for another view that repeats it.
func (v View) of(name string) Column {
	return v.Columns[slices.Index(v.ColumnNames(), name)]
}
