package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// copyRules adds the other archive's rules for the repositories that it brings, and for no others. A repository that
// is here already, under rules of this archive's own, keeps those.
func (m *archiveMerge) copyRules(ctx context.Context, from *db.Conn, brought []rows.Repo) error {
	theirs, err := rows.Rules(from)
	if err != nil {
		return err
	}
	text, textErr := m.Rules()
	ours, rulesErr := rows.Rules(m.conn)
	here, err := rows.Repos(m.conn)
	if err = cmp.Or(textErr, rulesErr, err); err != nil {
		return m.ours(err)
	}
	added := map[string]model.RepoRules{}
	for _, r := range brought {
		names := append(slices.Clip(r.Former), r.Name)
		i := slices.IndexFunc(here, func(own rows.Repo) bool {
			return own.ID > 0 && own.ID == r.ID || strings.EqualFold(own.Name, r.Name)
		})
		hasOwn := slices.ContainsFunc(names, func(name string) bool {
			_, named := ours.Repos[strings.ToLower(name)]
			return named
		})
		if i >= 0 {
			hasOwn, here = hasOwn || !ours.For(here[i].Name).Empty(), slices.Delete(here, i, i+1)
		}
		if rules := theirs.For(names...); !hasOwn && !rules.Empty() &&
			!m.Forgotten(model.Repo{ID: r.ID, Name: r.Name}, 0) {
			added[r.Name] = rules
		}
	}
	// Teams belong to no repository, so they are only taken if there is no other for them to reach.
	if len(here) > 0 || ours.Teams != nil {
		theirs.Teams = nil
	}
	more, err := derive.RulesText(added, theirs.Teams)
	if err != nil || more == "" {
		return err
	}
	return m.ours(m.SetRules(ctx, strings.TrimLeft(text+"\n"+more, "\n")))
}
