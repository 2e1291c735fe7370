// Package ledger records which pull requests each run has changed, and seals that record, so that the file can show
// whether another program has changed it.
//
// No other package tells it of a change. Triggers note each row that a transaction writes, and a Book brings the ledger
// up to date before the commit.
package ledger

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
)

// form says what the ledger covers. It follows from the datasets.
type form struct {
	pulls []covered // the tables that each pull request's digest or checksums cover
	parts []covered // the others, each of which has digests of its own
}

type covered struct {
	dataset.Table
	said, notes []string // expressions
	// selectRows gives the table's name, then said, then notes. It takes a repository and a number, or a repository.
	selectRows string
}

func (t covered) per() string {
	switch {
	case t.Of == dataset.OfPull && !t.ByRepo:
		return "pull"
	case t.Of == dataset.OfArchive:
		return "archive"
	}
	return "repo"
}

func formOf(c *db.Conn) (f form, err error) {
	for _, table := range dataset.Tables {
		if table.Unsealed == dataset.Every {
			continue
		}
		columns, err := db.All(c, `SELECT name FROM pragma_table_info(?) ORDER BY name`, db.Args{table.Name},
			db.One[string])
		if err != nil {
			return f, err
		}
		if t := cover(table, columns); t.per() == "pull" {
			f.pulls = append(f.pulls, t)
		} else {
			f.parts = append(f.parts, t)
		}
	}
	return f, nil
}

func cover(table dataset.Table, columns []string) covered {
	t := covered{Table: table}
	keys, where := []string{}, ` WHERE ? = ''`
	switch t.per() {
	case "pull":
		keys, where = []string{"repo", "number"}, ` WHERE repo = ? AND number = ?`
	case "repo":
		keys, where = []string{"repo"}, ` WHERE repo = ?`
	}
	for _, column := range columns {
		switch {
		case slices.Contains(keys, column) || slices.Contains(strings.Fields(t.Unsealed), column):
		case t.Notes == dataset.Every || slices.Contains(strings.Fields(t.Notes), column):
			t.notes = append(t.notes, `"`+column+`"`)
		default:
			t.said = append(t.said, `"`+column+`"`)
		}
	}
	if t.Borrows != "" {
		t.said = append(t.said, t.Borrows)
	}
	t.selectRows = `SELECT ` + strings.Join(slices.Concat([]string{"'" + t.Name + "'"}, t.said, t.notes), ", ") +
		` FROM ` + t.Name + where
	return t
}

// store writes the form down for other programs.
func (f form) store(c *db.Conn) error {
	for _, t := range slices.Concat(f.pulls, f.parts) {
		err := c.Exec(`INSERT INTO _form SELECT ?1, ?2, ?3 WHERE ?3 <> ''`, t.Name, t.per(), strings.Join(t.said, ", "))
		if err != nil {
			return err
		}
	}
	return nil
}
