package read

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/schema"
)

var (
	driverNoise  = regexp.MustCompile(`^SQL logic error: | \(\d+\)$`)
	wrongName    = regexp.MustCompile(`no such (table|column): (?:\w+\.)?"?(\w+)`)
	missingParam = regexp.MustCompile(`missing named argument "(\w+)"`)
	sqlWord      = regexp.MustCompile(`\w+`)
)

// explainQuery rewords the error of a query on the archive at path.
func explainQuery(ctx context.Context, conn *sql.Conn, path, query string, err error) error {
	message := driverNoise.ReplaceAllString(err.Error(), "")
	fault, isSQLite := errors.AsType[*sqlite.Error](err)
	switch {
	case isSQLite && fault.Code()&0xff == codes.SQLITE_READONLY, strings.Contains(message, "too many attached"),
		strings.Contains(message, "because it is a view"):
		return errors.New("query only reads, and can write to no file. " +
			"`prarchive backup` and `prarchive export` make copies")
	case missingParam.MatchString(message):
		name := missingParam.FindStringSubmatch(message)[1]
		return fmt.Errorf("the query has a parameter :%s. Give it with --param %s=VALUE", name, name)
	case isSQLite && fault.Code() != codes.SQLITE_ERROR:
		return db.Explain(path, err)
	}
	match := wrongName.FindStringSubmatch(message)
	switch {
	case match == nil:
		return fmt.Errorf("the query failed: %s", message)
	case match[1] == "table":
		return fmt.Errorf("there is no view %q. Did you mean %s? The views are %s", match[2],
			NearestName(match[2], schema.Views()), strings.Join(schema.Views(), ", "))
	}
	return wrongColumn(ctx, conn, query, match[2])
}

func wrongColumn(ctx context.Context, conn *sql.Conn, query, name string) error {
	var columns, lists []string
	words := sqlWord.FindAllString(strings.ToLower(query), -1)
	for _, view := range schema.Views() {
		var list string
		if slices.Contains(words, view) && conn.QueryRowContext(ctx, `
			SELECT group_concat(name, ', ') FROM pragma_table_info(?)`, view).Scan(&list) == nil {
			columns, lists = append(columns, strings.Split(list, ", ")...), append(lists, view+" has "+list)
		}
	}
	if len(columns) == 0 {
		return fmt.Errorf("there is no column %q. A text needs 'single quotes', and a column a FROM clause", name)
	}
	return fmt.Errorf("there is no column %q. Did you mean %s?\n%s", name, NearestName(name, columns),
		strings.Join(lists, "\n"))
}

// synonyms maps names that people try to the names that we use, where the spelling is not close.
var synonyms = map[string][]string{
	"pulls": {"prs"}, "pull_requests": {"prs"}, "events": {"timeline"}, "comments": {"timeline"},
	"user": {"author", "actor"}, "login": {"author", "actor"}, "author": {"actor"}, "actor": {"author"},
	"created_at": {"occurred_at"}, "event": {"kind"}, "type": {"kind"}, "id": {"github_id"},
}

// NearestName gives the candidate that a wrong name most likely meant. There must be at least one.
func NearestName(wrong string, candidates []string) string {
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
