package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/prarchive/prarchive/store/pattern"
)

var (
	driverNoise  = pattern.Of(`^SQL logic error: | \(\d+\)$`)
	wrongName    = pattern.Of(`no such (table|column): (?:\w+\.)?"?(\w+)`)
	missingParam = pattern.Of(`missing named argument "(\w+)"`)
	sqlWord      = pattern.Of(`\w+`)
)

func (a *Archive) explainQuery(ctx context.Context, conn *sql.Conn, query string, err error) error {
	message := driverNoise().ReplaceAllString(err.Error(), "")
	fault, isSQLite := errors.AsType[*sqlite.Error](err)
	switch {
	case isSQLite && fault.Code()&0xff == codes.SQLITE_READONLY, strings.Contains(message, "too many attached"), strings.Contains(message, "because it is a view"):
		return errors.New("query only reads, and can write to no file. `prarchive backup` and `prarchive export` make copies")
	case missingParam().MatchString(message):
		name := missingParam().FindStringSubmatch(message)[1]
		return fmt.Errorf("the query has a parameter :%s. Give it with --param %s=VALUE", name, name)
	case isSQLite && fault.Code() != codes.SQLITE_ERROR:
		return explain(a.path, err)
	}
	match := wrongName().FindStringSubmatch(message)
	switch {
	case match == nil:
		return fmt.Errorf("the query failed: %s", message)
	case match[1] == "table":
		return fmt.Errorf("there is no view %q. Did you mean %s? The views are %s", match[2], Nearest(match[2], Views()), strings.Join(Views(), ", "))
	}
	return wrongColumn(ctx, conn, query, match[2])
}

func wrongColumn(ctx context.Context, conn *sql.Conn, query, name string) error {
	var columns, lists []string
	words := sqlWord().FindAllString(strings.ToLower(query), -1)
	for _, view := range Views() {
		var list string
		if slices.Contains(words, view) && conn.QueryRowContext(ctx, `SELECT group_concat(name, ', ') FROM pragma_table_info(?)`, view).Scan(&list) == nil {
			columns, lists = append(columns, strings.Split(list, ", ")...), append(lists, view+" has "+list)
		}
	}
	if len(columns) == 0 {
		return fmt.Errorf("there is no column %q. A text needs 'single quotes', and a column a FROM clause", name)
	}
	return fmt.Errorf("there is no column %q. Did you mean %s?\n%s", name, Nearest(name, columns), strings.Join(lists, "\n"))
}

// synonyms are what people call things that spelling alone would not lead to.
var synonyms = map[string][]string{
	"pulls": {"prs"}, "pull_requests": {"prs"}, "events": {"timeline"}, "comments": {"timeline"},
	"user": {"author", "actor"}, "login": {"author", "actor"}, "author": {"actor"}, "actor": {"author"},
	"created_at": {"occurred_at"}, "event": {"kind"}, "type": {"kind"}, "id": {"github_id"},
}

// Nearest gives the candidate that a wrong name most likely meant. There must be at least one.
func Nearest(wrong string, candidates []string) string {
	wrong = strings.ToLower(wrong)
	distance := func(candidate string) int {
		edits := levenshtein.ComputeDistance(wrong, candidate)
		switch {
		case slices.Contains(synonyms[wrong], candidate):
			return 0
		case len(wrong) > 3 && strings.Contains(candidate, wrong):
			return min(edits, 2)*100 + edits
		}
		return edits * 100
	}
	return slices.MinFunc(candidates, func(a, b string) int { return distance(a) - distance(b) })
}
