// Package schema tells which format a file has, and upgrades it to the current one.
// An upgrade runs the missing migrations, adds any new derived columns, and makes the views anew.
package schema

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/migrations"
	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
)

// applicationID marks a SQLite file as an archive. It spells "PRar".
const applicationID = 0x50526172

// Current gives the format version that this program writes.
func Current() int { return len(migrations.Tables()) }

// Version gives a file's format version, which is 0 if the file has nothing in it.
// It refuses a file that we must not touch.
func Version(c *db.Conn, path string) (int, error) {
	var id, version, objects int
	err := c.Get(`
		SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`, nil, &id, &version, &objects)
	switch {
	case err != nil:
		return 0, db.Explain(path, err)
	case id == 0 && objects == 0:
		return 0, nil
	case id != applicationID || version < 1:
		return 0, fmt.Errorf("%s is %w: it is another program's SQLite database, and was left untouched. "+
			"Name another file with --db", path, db.ErrNotArchive)
	case version > Current():
		return 0, fmt.Errorf("%s has format version %d, and this prarchive knows only up to %d. Upgrade prarchive",
			path, version, Current())
	}
	return version, nil
}

// Outdated reports whether a file of some version needs an Upgrade. It also does if only the views have changed.
func Outdated(c *db.Conn, version int) (bool, error) {
	if version < Current() {
		return true, nil
	}
	stored, err := c.Setting("views")
	return stored != digest(migrations.Views()), err
}

// Upgrade brings a file from some version to the current one, and lists the user's own objects that it had to rename.
// The caller runs it in one transaction.
func Upgrade(ctx context.Context, c *db.Conn, from int) ([]Renamed, error) {
	needed, err := namesAddedSince(ctx, from)
	if err != nil {
		return nil, err
	}
	renamed, err := freeNames(c, needed)
	if err != nil {
		return nil, err
	}
	if err := migrate(c, from, Current()); err != nil {
		return nil, err
	}
	if err := addDerivedColumns(c); err != nil {
		return nil, err
	}
	more, err := replaceViews(c)
	return append(renamed, more...), err
}

func migrate(c *db.Conn, from, to int) error {
	for i, script := range migrations.Tables()[from:to] {
		if err := c.Script(script); err != nil {
			return fmt.Errorf("migrating to format version %d: %w", from+i+1, err)
		}
	}
	return c.Script(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, to))
}

// namesAddedSince lists the tables, indexes and triggers that the migrations after some version create.
// It finds out by running the migrations on an empty database.
func namesAddedSince(ctx context.Context, version int) ([]string, error) {
	if version == 0 || version == Current() {
		return nil, nil
	}
	return inMemory(ctx, func(c *db.Conn) ([]string, error) {
		if err := migrate(c, 0, version); err != nil {
			return nil, err
		}
		if err := c.Script(`CREATE TEMP TABLE earlier AS SELECT name FROM sqlite_schema`); err != nil {
			return nil, err
		}
		if err := migrate(c, version, Current()); err != nil {
			return nil, err
		}
		return db.All(c, `SELECT name FROM sqlite_schema EXCEPT SELECT name FROM earlier`, nil, db.One[string])
	})
}

func inMemory(ctx context.Context, work func(*db.Conn) ([]string, error)) ([]string, error) {
	pool, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	c, err := db.Connect(ctx, pool)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	return work(c)
}

func addDerivedColumns(c *db.Conn) error {
	existing, err := db.All(c, `SELECT name FROM pragma_table_info('_pulls')`, nil, db.One[string])
	if err != nil {
		return err
	}
	for _, column := range dataset.DerivedColumns {
		if slices.Contains(existing, column.Name) {
			continue
		}
		if err := c.Script("ALTER TABLE _pulls ADD COLUMN " + column.Name + " " + column.Type); err != nil {
			return err
		}
	}
	return c.Script(dataset.DerivedIndexes)
}

// Derived reports whether the derived values follow this program's rules.
func Derived(c *db.Conn) (bool, error) {
	stored, err := c.Setting("derivation")
	return stored == derive.Version, err
}

// MarkUnderived has the next writer derive everything again, unless MarkDerived follows.
func MarkUnderived(c *db.Conn) error { return c.SetSetting("derivation", "") }

// MarkDerived notes that every pull request has been derived by this program's rules.
func MarkDerived(c *db.Conn) error { return c.SetSetting("derivation", derive.Version) }
