package scrape

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

// targetList keeps the archive's list of remembered targets right. A target is remembered before it is read, so that a
// run that stops early loses none. If it is new and turns out to be a mistake, it is dropped again.
type targetList struct {
	archive     *store.Writer
	unconfirmed map[string]bool // the new targets that GitHub has not yet shown to exist, in lower case
	renamed     map[string]string
}

func (s *Run) remember(ctx context.Context, targets []syncstate.Target) (*targetList, error) {
	known, err := s.State.Targets()
	if err != nil {
		return nil, err
	}
	m := &targetList{s.Archive, map[string]bool{}, map[string]string{}}
	for _, t := range targets {
		m.unconfirmed[strings.ToLower(t.Name)] = true
		if err := s.State.Remember(ctx, t); err != nil {
			return nil, err
		}
	}
	for _, t := range known {
		delete(m.unconfirmed, strings.ToLower(t.Name))
	}
	return m, nil
}

// confirm notes that GitHub knows a target, and by which name.
func (m *targetList) confirm(ctx context.Context, t syncstate.Target, name string) error {
	delete(m.unconfirmed, strings.ToLower(t.Name))
	if name == t.Name {
		return nil
	}
	old := t.Name
	t.Name, m.renamed[old] = name, name
	known, err := m.archive.State.Targets()
	if err != nil {
		return err
	}
	// Naming a repository by its former name must not take away what it was given under its new one.
	i := slices.IndexFunc(known, func(k syncstate.Target) bool { return strings.EqualFold(k.Name, name) })
	if i >= 0 && !strings.EqualFold(old, name) {
		t.Since, t.MaxAttachment = cmp.Or(t.Since, known[i].Since), cmp.Or(t.MaxAttachment, known[i].MaxAttachment)
		for _, step := range Steps {
			step.SetFlag(&t.TargetOptions, step.Flagged(t.TargetOptions) || step.Flagged(known[i].TargetOptions))
		}
	}
	if err := m.archive.State.Remember(ctx, t); err != nil || strings.EqualFold(old, name) {
		return err
	}
	return m.archive.State.Drop(ctx, old)
}

// reject drops a target that GitHub does not know, unless an earlier run had it.
func (m *targetList) reject(ctx context.Context, name string) error {
	if !m.unconfirmed[strings.ToLower(name)] {
		return nil
	}
	return m.archive.State.Drop(ctx, name)
}

func (m *targetList) dropUnconfirmed(ctx context.Context) error {
	for name := range m.unconfirmed {
		if err := m.archive.State.Drop(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// noteFreshness records when each target was last up to date, which is the oldest such time among its tasks. Tasks that
// were skipped do not count.
func (m *targetList) noteFreshness(ctx context.Context, tasks []*task) error {
	stalest := map[string]model.Time{}
	for _, t := range tasks {
		if at, ok := stalest[t.target.Name]; !t.skipped && (!ok || t.syncedAt < at) {
			stalest[t.target.Name] = t.syncedAt
		}
	}
	for name, at := range stalest {
		if err := m.archive.State.SetSynced(ctx, cmp.Or(m.renamed[name], name), at); err != nil {
			return err
		}
	}
	return nil
}
