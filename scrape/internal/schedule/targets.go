package scrape

import (
	"cmp"
	"context"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// memory keeps the remembered targets true. A target is remembered before it is read, so that a run
// that stops early loses none, and is dropped again if it was new and turns out to be a mistake.
type memory struct {
	archive     *store.Writer
	unconfirmed map[string]bool // by name in lower case
	renamed     map[string]string
}

func (s *syncer) remember(ctx context.Context, targets []store.Target) (*memory, error) {
	known, err := s.archive.Targets()
	if err != nil {
		return nil, err
	}
	m := &memory{s.archive, map[string]bool{}, map[string]string{}}
	for _, t := range targets {
		m.unconfirmed[strings.ToLower(t.Name)] = true
		if err := s.archive.Remember(ctx, t); err != nil {
			return nil, err
		}
	}
	for _, t := range known {
		delete(m.unconfirmed, strings.ToLower(t.Name))
	}
	return m, nil
}

// confirm notes that GitHub knows a target, and by which name.
func (m *memory) confirm(ctx context.Context, t store.Target, name string) error {
	delete(m.unconfirmed, strings.ToLower(t.Name))
	if name == t.Name {
		return nil
	}
	old := t.Name
	t.Name, m.renamed[old] = name, name
	if err := m.archive.Remember(ctx, t); err != nil || strings.EqualFold(old, name) {
		return err
	}
	return m.archive.Drop(ctx, old)
}

// reject drops a target that GitHub does not know, unless an earlier run had it.
func (m *memory) reject(ctx context.Context, name string) error {
	if !m.unconfirmed[strings.ToLower(name)] {
		return nil
	}
	return m.archive.Drop(ctx, name)
}

func (m *memory) dropUnconfirmed(ctx context.Context) error {
	for name := range m.unconfirmed {
		if err := m.archive.Drop(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// noteFreshness dates each target by its stalest task. Tasks that were skipped do not count.
func (m *memory) noteFreshness(ctx context.Context, tasks []task) error {
	stalest := map[string]model.Time{}
	for _, t := range tasks {
		if at, ok := stalest[t.target.Name]; !t.skipped && (!ok || t.syncedAt < at) {
			stalest[t.target.Name] = t.syncedAt
		}
	}
	for name, at := range stalest {
		if err := m.archive.SetSynced(ctx, cmp.Or(m.renamed[name], name), at); err != nil {
			return err
		}
	}
	return nil
}
