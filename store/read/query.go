package read

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/tabular"
)

// Param is a named parameter of a query.
type Param struct {
	Name  string
	Value tabular.Value
}

// Query runs a user's SQL, which can write to no file.
func (a *Archive) Query(ctx context.Context, query string, params []Param, out tabular.RowWriter) error {
	_, err := store.Interruptible(ctx, a.Reader, func() (struct{}, error) {
		return struct{}{}, a.query(ctx, query, params, out)
	})
	return err
}

// Texts runs one of our own queries that has a single column.
func (a *Archive) Texts(ctx context.Context, query string) ([]string, error) {
	return store.Ask(ctx, a.Reader, func(c *db.Conn) ([]string, error) { return db.All(c, query, nil, db.One[string]) })
}

func (a *Archive) query(ctx context.Context, query string, params []Param, out tabular.RowWriter) error {
	query, err := oneStatement(query)
	if err != nil {
		return err
	}
	conn, err := a.Connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// Read-only mode still allows ATTACH and VACUUM INTO. Both need a slot for another database.
	if _, err := sqlite.Limit(conn, codes.SQLITE_LIMIT_ATTACHED, 0); err != nil {
		return err
	}
	named := make(db.Args, len(params))
	for i, p := range params {
		named[i] = sql.Named(p.Name, p.Value)
	}
	rows, err := db.Patiently(ctx, func() (*sql.Rows, error) { return conn.QueryContext(ctx, query, named...) })
	if err != nil {
		return explainQuery(ctx, conn, a.Path(), query, err)
	}
	defer rows.Close()

	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	if err := out.Header(columns); err != nil {
		return err
	}
	err = db.EachRow(rows, out.Row)
	if rows.Err() != nil {
		return fmt.Errorf("the query failed: %w", err)
	}
	return err
}

// sqlToken matches a comment, a quoted text or name, a semicolon, or the start of anything else.
var sqlToken = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?(?:\*/|$)|'[^']*'?|"[^"]*"?|\[[^\]]*\]?|` + "`[^`]*`?" +
	`|\w+|\S`)

// oneStatement gives a query's statement without the semicolons and comments around it.
// It refuses a second statement, because the driver would run both and give only the last one's rows.
func oneStatement(query string) (string, error) {
	start, end, ended := -1, 0, false
	for _, at := range sqlToken.FindAllStringIndex(query, -1) {
		token := query[at[0]:at[1]]
		switch {
		case strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*"):
		case token == ";":
			ended = start >= 0
		case ended:
			return "", fmt.Errorf("query runs one statement, and a second begins at %.30q. Run each by itself",
				query[at[0]:])
		case start < 0:
			start, end = at[0], at[1]
		default:
			end = at[1]
		}
	}
	if start < 0 {
		return "", errors.New("the SQL has only comments. Add a statement, such as SELECT count(*) FROM prs")
	}
	return query[start:end], nil
}
