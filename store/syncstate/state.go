// Package syncstate tells a sync what is due: the remembered targets, how far each repository has been read, and the
// queue of pull requests. All of it is in the archive, and a pull request leaves the queue in the transaction that
// saves it, so an interrupted sync forgets no work.
package syncstate

import (
	"context"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// State is the part of an archive that tells a sync where it stands. It uses its writer's connection.
type State struct {
	conn      *db.Conn
	path      string
	forgotten func(repo model.Repo, number int) bool
}

// New makes the State of the archive at path. What is forgotten never becomes due.
func New(c *db.Conn, path string, forgotten func(repo model.Repo, number int) bool) *State {
	return &State{c, path, forgotten}
}

func (s *State) write(ctx context.Context, work func(*db.Conn) error) error {
	return db.Explain(s.path, s.conn.Write(ctx, work))
}

// exec runs one statement as a transaction.
func (s *State) exec(ctx context.Context, query string, params ...any) error {
	return s.write(ctx, func(c *db.Conn) error { return c.Exec(query, params...) })
}

// Cached gives what Cache stored under a name, or "".
func (s *State) Cached(name string) (string, error) { return s.conn.Setting("cache " + name) }

// Cache keeps something that a collector would otherwise have to ask GitHub for in every run.
func (s *State) Cache(ctx context.Context, name, value string) error {
	return s.write(ctx, func(c *db.Conn) error { return c.SetSetting("cache "+name, value) })
}
