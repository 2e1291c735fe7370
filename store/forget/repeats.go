package forget

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
)

// texts holds the texts that the user named, without case and punctuation. Outside their own pull request, only a copy
// of a whole text is removed.
type texts []string

func plain(text string) string { return " " + strings.Join(merge.Words(text), " ") + " " }

func wholeTexts(removed []merge.Removed) (whole texts) {
	// Many people write a shorter text by chance.
	const least = 20
	for _, r := range removed {
		if text := plain(r.Text); r.Named && len(strings.TrimSpace(text)) >= least {
			whole = append(whole, text)
		}
	}
	slices.Sort(whole)
	return slices.Compact(whole)
}

// in gives the first of the texts that another one holds, or "".
func (t texts) in(other string) string {
	other = plain(other)
	if i := slices.IndexFunc(t, func(text string) bool { return strings.Contains(other, text) }); i >= 0 {
		return t[i]
	}
	return ""
}

// inAllMessages finds the texts in any commit of the archive, such as one that was picked onto another branch.
func (s *search) inAllMessages(whole texts) error {
	phrases := merge.PhraseSet{}
	for _, text := range whole {
		phrases.Add(text, "")
	}
	look := func(repo model.Repo, number int, sha, message string) {
		if sha != "" && whole.in(message) != "" {
			s.add(repo, number, merge.LineAnchors(sha, phrases.Lines(message, ""))...)
		}
	}
	err := eachCopy(s.conn, func(r *model.Record) {
		for _, m := range merge.MessagesIn(&r.Items[0]) {
			look(r.Repo, r.Pull.Number, m.SHA, m.Text)
		}
	})
	if err != nil {
		return err
	}
	type row struct {
		repo         model.Repo
		sha, message string
	}
	return db.Each(s.conn, `
		SELECT id, repo, sha, message FROM _commits JOIN _repos USING (repo) WHERE message IS NOT NULL`, nil,
		func(r *row) db.Args {
			return db.Args{&r.repo.ID, &r.repo.Name, &r.sha, &r.message}
		}, func(r row) { look(r.repo, 0, r.sha, r.message) })
}

// repeats lists the texts that will stay although they repeat a forgotten one: they are someone's own,
// and not marked as a quotation.
func (p Plan) repeats(c *db.Conn) (places []string, err error) {
	if len(p.whole) == 0 {
		return nil, nil
	}
	type row struct {
		repo         model.Repo
		number       int
		anchor, text string
	}
	err = db.Each(c, `
		SELECT r.id, repo, number, anchor, body FROM (
			SELECT repo, number, 'description' AS anchor, body FROM _pulls
			UNION ALL SELECT repo, number, anchor, body FROM _items
			WHERE kind IN ('commented', 'reviewed', 'review_comment', 'commit_commented')
			UNION ALL SELECT repo, number, anchor, body FROM _revisions)
		JOIN _repos AS r USING (repo) WHERE body <> ''`, nil,
		func(r *row) db.Args { return db.Args{&r.repo.ID, &r.repo.Name, &r.number, &r.anchor, &r.text} },
		func(r row) {
			anchors := p.inForce.Anchors(r.repo, r.number)
			if anchors[model.QuotesPrefix+r.anchor] {
				r.text = merge.WithoutQuotes(r.text)
			}
			if !anchors[""] && !anchors[r.anchor] && p.whole.in(r.text) != "" {
				places = append(places, fmt.Sprintf("%s#%d --item %s", r.repo.Name, r.number, r.anchor))
			}
		})
	slices.Sort(places)
	return slices.Compact(places), err
}
