package forget

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/code"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/merge"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/rows"
)

// search gathers tombstones for the copies of what a plan names.
type search struct {
	conn    *db.Conn
	named   *model.Tombstones // the plan's own, under every name
	found   *model.Tombstones
	removed []merge.Removed
}

func (p *Plan) addCopies(c *db.Conn, everywhere bool) error {
	named, err := underEveryName(c, p.Tombstones)
	if err != nil {
		return err
	}
	s := search{conn: c, named: model.NewTombstones(named...), found: model.NewTombstones(p.Tombstones...)}
	for _, ref := range p.Affected {
		stored, err := rows.Require(c, ref)
		if err != nil {
			return err
		}
		if err := s.inPull(stored.Record, everywhere); err != nil {
			return err
		}
	}
	p.whole = wholeTexts(s.removed)
	if len(p.whole) > 0 {
		err = s.inAllMessages(p.whole)
	}
	p.Tombstones = s.found.All()
	return err
}

func (s *search) add(repo model.Repo, number int, anchors ...string) {
	for _, anchor := range anchors {
		s.found.Add(model.Tombstone{Repo: model.Repo{ID: repo.ID, Name: repo.Name}, Number: number, Anchor: anchor})
	}
}

// inPull looks for copies of a pull request's forgotten texts in its code, and in the commits that it has
// brought to a branch.
func (s *search) inPull(r *model.Record, keepTexts bool) error {
	if s.named.Whole(r.Repo, 0) {
		return nil
	}
	left := clone(r)
	removed, copies := merge.Forget(left, s.named)
	opened := false
	for _, t := range copies {
		s.found.Add(t)
		opened = opened || t.Anchor == model.TitleAnchor
	}
	whole := s.named.Whole(r.Repo, r.Pull.Number)
	if whole {
		removed = []merge.Removed{{Text: r.Pull.Body, Named: true}}
	}
	if keepTexts {
		s.removed = append(s.removed, removed...)
	}
	if err := s.followCommits(r, whole || opened); err != nil || len(removed) == 0 || whole {
		return err
	}
	return s.inCode(r, removed)
}

func (s *search) inCode(r *model.Record, removed []merge.Removed) error {
	all, named := merge.Phrases(removed)
	brought, err := code.Brought(s.conn, r.Ref())
	for _, commit := range brought {
		s.add(r.Repo, r.Pull.Number, merge.LineAnchors(commit.SHA, all.Lines(commit.Message, commit.CommittedAt))...)
	}
	if err != nil || len(named) == 0 {
		return err
	}
	read, err := code.Of(s.conn, r.Ref())
	for _, patch := range read.Head.Patches {
		if len(named.Lines(patch.Hunks, "")) > 0 {
			s.add(r.Repo, r.Pull.Number, model.CodePrefix+patch.Path)
		}
	}
	for _, d := range read.Interdiffs {
		for file := range strings.SplitSeq("\n"+d.Diff, "\ndiff --git ") {
			if len(named.Lines(file, "")) > 0 {
				// Git quotes unusual file names. Those are not parsed, and the code of all files is removed instead.
				header, _, _ := strings.Cut(file, "\n")
				_, path, _ := strings.Cut(header, " b/")
				s.add(r.Repo, r.Pull.Number, model.CodePrefix+path)
			}
		}
	}
	return err
}

// followCommits finds the other pull requests that share a forgotten commit, and so have its code.
// With all, the commits of the pull request's author are forgotten too.
func (s *search) followCommits(r *model.Record, all bool) error {
	var hashes []string
	for anchor := range s.named.Anchors(r.Repo, r.Pull.Number) {
		if sha, ok := strings.CutPrefix(anchor, model.Committed.Info().Prefix); ok {
			hashes = append(hashes, sha)
		}
	}
	if all {
		own, err := s.ownCommits(r)
		if err != nil {
			return err
		}
		for _, sha := range own {
			s.add(r.Repo, r.Pull.Number, model.MessagePrefix+sha)
		}
		hashes = append(hashes, own...)
	}
	if len(hashes) == 0 {
		return nil
	}
	sharing, err := db.All(s.conn, `
		SELECT DISTINCT number FROM _items
		WHERE kind IN ('committed', 'merged') AND subject IN (SELECT value FROM json_each(?)) AND +repo = ?
		  AND +number <> ? AND +kind = 'committed'`,
		db.Args{db.JSON(&hashes), r.Repo.Name, r.Pull.Number}, db.One[int])
	for _, number := range sharing {
		for _, file := range r.Pull.Files {
			s.add(r.Repo, number, model.CodePrefix+file.Path)
		}
		if len(r.Pull.Files) == 0 {
			s.add(r.Repo, number, model.CodePrefix)
		}
	}
	return err
}

// ownCommits leaves out those that are someone else's, or were there before:
// a pull request with the wrong base lists a whole branch.
func (s *search) ownCommits(r *model.Record) ([]string, error) {
	listed, others := []string{r.Pull.HeadSHA, r.Pull.MergeSHA}, map[string]bool{"": true}
	for i := range r.Items {
		it := &r.Items[i]
		switch it.Kind {
		case model.Committed:
			listed, others[it.Subject] = append(listed, it.Subject), it.Who().Login != "" && !it.Who().Is(r.Pull.Who())
		case model.ForcePushed, model.MergedEvent:
			listed = append(listed, it.Subject, it.Prior)
		}
	}
	listed = slices.DeleteFunc(listed, func(sha string) bool { return others[sha] })
	return db.All(s.conn, `
		SELECT DISTINCT value FROM json_each(?3)
		WHERE NOT EXISTS (SELECT 1 FROM _items
		    WHERE kind IN ('committed', 'merged') AND subject = value AND +repo = ?1 AND +number < ?2)
		  AND NOT EXISTS (
			SELECT 1 FROM _commits AS c CROSS JOIN _branches USING (repo)
			CROSS JOIN _branch_commits AS b USING (repo, branch)
			WHERE repo = ?1 AND c.sha = value AND b.sha = c.via AND b.number IS NOT ?2 AND c.committed_at < ?4)`,
		db.Args{r.Repo.Name, r.Pull.Number, db.JSON(&listed), r.Pull.CreatedAt}, db.One[string])
}

// eachCopy visits every item that may hold a commit's message or another pull request's title,
// alone in a record that has its names.
func eachCopy(c *db.Conn, visit func(*model.Record)) error {
	all, err := rows.Repos(c)
	for i := 0; i < len(all) && err == nil; i++ {
		type row struct {
			number  int
			sources string
			item    model.Item
		}
		err = db.Each(c, `
			SELECT number, kind, subject, body, detail, sources FROM _items
			WHERE repo = ? AND kind NOT IN ('commented', 'reviewed', 'review_comment')
			  AND (body IS NOT NULL OR detail IS NOT NULL)`, db.Args{all[i].Name},
			func(r *row) db.Args {
				return db.Args{
					&r.number, &r.item.Kind, db.Optional(&r.item.Subject), db.Optional(&r.item.Body),
					db.Optional(&r.item.Detail), &r.sources,
				}
			},
			func(r row) {
				r.item.Sources = model.ParseSource(r.sources)
				visit(&model.Record{
					Repo: model.Repo{ID: all[i].ID, Name: all[i].Name}, FormerNames: all[i].Former,
					Pull: model.Pull{Number: r.number}, Items: []model.Item{r.item},
				})
			})
	}
	return err
}

func clone(r *model.Record) *model.Record {
	left := *r
	left.Items = slices.Clone(r.Items)
	left.Revisions = slices.Clone(r.Revisions)
	left.Wordings = slices.Clone(r.Wordings)
	return &left
}
