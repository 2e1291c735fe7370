package schema

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/migrations"
	"github.com/prarchive/prarchive/store/db"
)

var viewName = regexp.MustCompile(`(?m)^CREATE VIEW (\w+)`)

// Views lists the names of our views.
func Views() (names []string) {
	for _, match := range viewName.FindAllStringSubmatch(migrations.Views(), -1) {
		names = append(names, match[1])
	}
	return names
}

// digest ignores line endings, which depend on where the program was built.
func digest(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n"))))
}

// replaceViews drops the views that prarchive made and creates today's. The table _views tells ours from the user's,
// who may have taken one of our new names or rewritten one of our views.
func replaceViews(c *db.Conn) ([]Renamed, error) {
	ours, err := ownViews(c)
	if err != nil {
		return nil, err
	}
	renamed, err := freeNames(c,
		slices.DeleteFunc(Views(), func(name string) bool { return slices.Contains(ours, name) }))
	if err != nil {
		return nil, err
	}
	// Dropping a view also drops any triggers that the user has put on it.
	triggers, err := db.All(c, `
		SELECT sql FROM sqlite_schema
		WHERE type = 'trigger' AND tbl_name COLLATE NOCASE IN (SELECT value FROM json_each(?))`,
		db.Args{db.JSON(&ours)}, db.One[string])
	if err != nil {
		return nil, err
	}
	var script []string
	for _, name := range ours {
		script = append(script, "DROP VIEW "+name)
	}
	if err := c.Script(strings.Join(slices.Concat(script, []string{migrations.Views()}, triggers), ";\n")); err != nil {
		return nil, err
	}
	return renamed, recordViews(c)
}

// ownViews lists those of today's views that the file has just as some version of prarchive made them.
func ownViews(c *db.Conn) (names []string, err error) {
	type view struct{ name, sql, recorded string }
	err = db.Each(c, `SELECT name, sql, sha256 FROM sqlite_schema JOIN _views USING (name) WHERE type = 'view'`, nil,
		func(v *view) db.Args { return db.Args{&v.name, &v.sql, &v.recorded} }, func(v view) {
			if digest(v.sql) == v.recorded && slices.Contains(Views(), v.name) {
				names = append(names, v.name)
			}
		})
	return names, err
}

// ChangedViews names those of our views that are missing, or that the user has rewritten.
func ChangedViews(c *db.Conn) ([]string, error) {
	ours, err := ownViews(c)
	return slices.DeleteFunc(Views(), func(name string) bool { return slices.Contains(ours, name) }), err
}

func recordViews(c *db.Conn) error {
	for _, name := range Views() {
		view, err := find(c, name)
		if err != nil {
			return err
		}
		if err := c.Exec(`INSERT OR REPLACE INTO _views VALUES (?, ?)`, name, digest(view.sql)); err != nil {
			return err
		}
	}
	stored, err := c.Setting("views")
	if err != nil || stored == digest(migrations.Views()) {
		return err
	}
	// Views that have changed may show a derived column that nothing has filled yet.
	if err := MarkUnderived(c); err != nil {
		return err
	}
	return c.SetSetting("views", digest(migrations.Views()))
}
