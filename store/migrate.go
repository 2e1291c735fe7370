package store

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/prarchive/prarchive/migrations"
)

func migrate(s *session, from int) error {
	tables := migrations.Tables()
	for i, script := range tables[from:] {
		if err := s.script(script); err != nil {
			return fmt.Errorf("migrating to format version %d: %w", from+i+1, err)
		}
	}
	if from < len(tables) {
		if err := s.script(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(tables))); err != nil {
			return err
		}
	}
	return refreshViews(s)
}

// Views lists the names of the archive's views.
func Views() []string { return slices.Clone(viewNames()) }

var viewNames = sync.OnceValue(func() (names []string) {
	for line := range strings.Lines(migrations.Views()) {
		if rest, ok := strings.CutPrefix(line, "CREATE VIEW "); ok {
			names = append(names, strings.Fields(rest)[0])
		}
	}
	return names
})

// refreshViews replaces our views, and leaves alone any that the user has added.
func refreshViews(s *session) error {
	views := migrations.Views()
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(views)))
	if held, err := s.setting("views"); err != nil || held == digest {
		return err
	}
	for _, name := range Views() {
		if err := s.script("DROP VIEW IF EXISTS " + name); err != nil {
			return err
		}
	}
	if err := s.script(views); err != nil {
		return err
	}
	return s.setSetting("views", digest)
}
