// Package store keeps the archive: one SQLite file. With its subfolders it is the only place with SQL.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/prarchive/prarchive/migrations"
)

// applicationID marks a SQLite file as an archive. It spells "PRar".
const applicationID = 0x50526172

// busyWait is how long a statement waits for another program's lock.
const busyWait = 30 * time.Second

// Archive is an archive opened for reading. It is safe for concurrent use, also during a sync.
type Archive struct {
	path string
	db   *sql.DB
}

// Open opens an archive for reading. It never creates or changes the file.
func Open(ctx context.Context, path string) (*Archive, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, noArchive(path)
	case err != nil:
		return nil, fmt.Errorf("cannot open the archive: %w", err)
	case info.IsDir():
		return nil, isFolder(path)
	}
	db, err := connect(path, "mode=ro&_pragma=query_only(1)")
	if err != nil {
		return nil, err
	}
	// An idle connection would keep a writer from taking the file out of WAL mode when it ends.
	db.SetConnMaxIdleTime(time.Second)
	version, err := formatVersion(ctx, db, path)
	if err == nil && version == 0 {
		err = noArchive(path)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Archive{path, db}, nil
}

// Close releases the file.
func (a *Archive) Close() error { return a.db.Close() }

// Path is the file's name as it was given.
func (a *Archive) Path() string { return a.path }

// FormatVersion is the version of the archives that this program writes.
func FormatVersion() int { return len(migrations.Tables()) }

func connect(path, options string) (*sql.DB, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	// As a URI, so that ? and # in a name are safe. Windows paths need the leading slash.
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}
	uri.RawQuery = fmt.Sprintf("_pragma=busy_timeout(%d)&%s", busyWait.Milliseconds(), options)
	return sql.Open("sqlite", uri.String())
}

// formatVersion gives 0 for a file with nothing in it, and an error for one that we must not touch.
func formatVersion(ctx context.Context, db *sql.DB, path string) (int, error) {
	var id, version, objects int
	err := db.QueryRowContext(ctx, `
		SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&id, &version, &objects)
	switch {
	case err != nil:
		return 0, explain(path, err)
	case id == 0 && objects == 0:
		return 0, nil
	case id != applicationID:
		return 0, fmt.Errorf("%s is %w: it is another program's SQLite database, and was left untouched. Name another file with --db", path, ErrNotArchive)
	case version > FormatVersion():
		return 0, fmt.Errorf("%s has format version %d, and this prarchive knows only up to %d. Upgrade prarchive", path, version, FormatVersion())
	}
	return version, nil
}
