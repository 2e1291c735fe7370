package schema

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/prarchive/prarchive/store/db"
)

// Renamed is a table, view or index of the user's own that had a name which prarchive needs.
type Renamed struct{ Type, From, To string }

// object is an entry of sqlite_schema. Its kind is "" if there is none.
type object struct{ kind, name, sql string }

// find looks up a table, a view or an index. They share one set of names, in which case does not count.
func find(c *db.Conn, name string) (o object, err error) {
	err = c.Get(`SELECT type, name, sql FROM sqlite_schema WHERE name = ? COLLATE NOCASE AND type <> 'trigger'`,
		db.Args{name}, &o.kind, &o.name, &o.sql)
	return o, err
}

// freeNames gives another name to each object that has one of these names.
func freeNames(c *db.Conn, names []string) (renamed []Renamed, err error) {
	for _, name := range names {
		o, err := find(c, name)
		if err != nil {
			return nil, err
		}
		if o.kind == "" {
			continue
		}
		to, err := unusedName(c, o.name+"_user")
		if err != nil {
			return nil, err
		}
		if err := rename(c, o, to); err != nil {
			return nil, fmt.Errorf("your %s %s has a name that prarchive needs, and could not be renamed: %w. "+
				"Rename or drop it, and run the command again", o.kind, o.name, err)
		}
		renamed = append(renamed, Renamed{o.kind, o.name, to})
	}
	return renamed, nil
}

func unusedName(c *db.Conn, base string) (string, error) {
	for n, name := 2, base; ; n, name = n+1, fmt.Sprint(base, n) {
		if o, err := find(c, name); err != nil || o.kind == "" {
			return name, err
		}
	}
}

// createHead matches a CREATE statement up to the end of its name. That name is one of ours, and so is a plain word.
var createHead = regexp.MustCompile("(?i)^(CREATE (?:UNIQUE )?(?:VIEW|INDEX))\\s*[\"'`\\[]?\\w+[\"'`\\]]?")

func rename(c *db.Conn, o object, to string) error {
	// SQLite also changes the name in every view and trigger that uses the table.
	// With writable_schema on, it passes over those that are broken instead of failing.
	renameTable := fmt.Sprintf(`
		PRAGMA writable_schema = ON; ALTER TABLE "%s" RENAME TO "%s"; PRAGMA writable_schema = OFF;`, o.name, to)
	create := createHead.ReplaceAllString(o.sql, `$1 "`+to+`" `)
	switch o.kind {
	case "table":
		return c.Script(renameTable)
	case "index":
		return c.Script(fmt.Sprintf(`DROP INDEX "%s"; %s`, o.name, create))
	}
	// A view cannot be renamed. An empty table takes its place for a moment, so that the views which use it follow.
	triggers, err := db.All(c, `SELECT sql FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = ? COLLATE NOCASE`,
		db.Args{o.name}, db.One[string])
	if err != nil {
		return err
	}
	columns := "unknown"
	// The user's view may itself be broken, and then has no columns to list.
	_ = c.Get(`SELECT group_concat(printf('"%w"', name)) FROM pragma_table_info(?)`, db.Args{o.name}, &columns)
	script := []string{fmt.Sprintf(`DROP VIEW "%[1]s"; CREATE TABLE "%[1]s" (%[2]s); %[3]s DROP TABLE "%[4]s"`,
		o.name, columns, renameTable, to), create}
	target := regexp.MustCompile("(?is)^(.*?\\sON)\\s*[\"'`\\[]?" + o.name + "\\b[\"'`\\]]?")
	for _, trigger := range triggers {
		script = append(script, target.ReplaceAllString(trigger, `$1 "`+to+`" `))
	}
	return c.Script(strings.Join(script, "\n;"))
}
