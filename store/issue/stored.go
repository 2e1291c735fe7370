package issue

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Version is an issue as a pull request's copy has it, or an earlier text of it.
type Version struct {
	model.Issue
	Earlier    bool
	AuthorGone bool // the account has been deleted. Forget still needs to know who it was
}

const columns = `issue_repo, issue_number, earlier, visibility, author, author_id, author_type, author_gone, state,
	created_at, updated_at, closed_at, gone_at, labels, title, body`

func places(v *Version) db.Args {
	return db.Args{
		&v.Repo, &v.Number, &v.Earlier, db.Optional(&v.Visibility), db.Optional(&v.Author.Login),
		db.Optional(&v.Author.ID), db.Optional(&v.Author.Type), &v.AuthorGone, db.Optional(&v.State),
		db.Optional(&v.CreatedAt), db.Optional(&v.UpdatedAt), db.Optional(&v.ClosedAt), db.Optional(&v.GoneAt),
		db.JSON(&v.Labels), db.Optional(&v.Title), db.Optional(&v.Body),
	}
}

// Of lists a pull request's copies. Each issue's versions are in order, and end in the present one.
func Of(c *db.Conn, pull model.Ref) ([]Version, error) {
	return db.All(c, `
		SELECT `+columns+` FROM _issues WHERE repo = ? AND number = ?
		ORDER BY issue_repo, issue_number, earlier DESC, updated_at`, db.Args{pull.Repo, pull.Number}, places)
}

// replace writes nothing if the versions are the same.
func replace(c *db.Conn, pull model.Ref, old, versions []Version) error {
	if slices.EqualFunc(old, versions, func(a, b Version) bool { return reflect.DeepEqual(a, b) }) {
		return nil
	}
	err := c.Exec(`DELETE FROM _issues WHERE repo = ? AND number = ?`, pull.Repo, pull.Number)
	for i := 0; err == nil && i < len(versions); i++ {
		err = c.Exec(`INSERT INTO _issues (`+columns+`, repo, number) VALUES (`+strings.Repeat("?, ", 17)+`?)`,
			append(places(&versions[i]), pull.Repo, pull.Number)...)
	}
	return err
}

// Closings lists the issues that a pull request closes.
func Closings(c *db.Conn, pull model.Ref) ([]model.Closing, error) {
	return db.All(c, `SELECT issue_repo, issue_number, how FROM pr_closing_issues WHERE repo = ? AND number = ?`,
		db.Args{pull.Repo, pull.Number}, func(l *model.Closing) db.Args { return db.Args{&l.Repo, &l.Number, &l.How} })
}

// Closers lists the pull requests that close an issue. Its repository may be given by a former name.
func Closers(c *db.Conn, issue model.Ref) (closers []Closer, err error) {
	return db.All(c, `
		SELECT repo, number, issue_repo FROM pr_closing_issues
		WHERE issue_number = ?2 AND (issue_repo = ?1 OR issue_repo IN (
			SELECT repo FROM _repos, json_each(former_names) WHERE value = ?1 COLLATE NOCASE))`,
		db.Args{issue.Repo, issue.Number}, func(p *Closer) db.Args { return db.Args{&p.Repo, &p.Number, &p.IssueRepo} })
}

// Closer is a pull request with the name by which it knows an issue's repository.
type Closer struct {
	model.Ref
	IssueRepo string
}

// Put merges a read into a pull request's copy.
func Put(c *db.Conn, pull model.Ref, read model.Issue) error {
	read.Title, read.Body = model.CleanText(read.Title), model.CleanText(read.Body)
	read.Labels = slices.Sorted(slices.Values(read.Labels))
	return putVersions(c, pull, Version{Issue: read, AuthorGone: read.Author.Login == ""})
}

func putVersions(c *db.Conn, pull model.Ref, more ...Version) error {
	old, err := Of(c, pull)
	if err != nil {
		return err
	}
	versions := slices.Clone(old)
	for _, v := range more {
		versions = merge(versions, v)
	}
	return replace(c, pull, old, versions)
}

// merge lets the version that GitHub updated last be the present one, in whichever order they come.
func merge(versions []Version, v Version) []Version {
	present := slices.IndexFunc(versions, func(o Version) bool { return Same(o.Ref, v.Ref) && !o.Earlier })
	switch {
	case v.CreatedAt == "" && present >= 0:
		versions[present].GoneAt = cmp.Or(versions[present].GoneAt, v.GoneAt)
		return versions
	case v.CreatedAt == "":
		return versions
	case present < 0:
		return append(versions, v)
	}
	was := versions[present]
	if v.Earlier || v.UpdatedAt < was.UpdatedAt {
		was, v = v, was
	}
	v.Author, v.Visibility = cmp.Or(v.Author, was.Author), cmp.Or(v.Visibility, was.Visibility)
	versions[present], was.Earlier = v, true
	if slices.ContainsFunc(versions, func(o Version) bool { return Same(o.Ref, was.Ref) && text(o) == text(was) }) {
		return versions
	}
	return slices.Insert(versions, present, was)
}

func text(v Version) string {
	return strings.TrimSpace(v.Title + "\n" + strings.ReplaceAll(v.Body, "\r\n", "\n"))
}

// CopyPull adds another archive's copies.
func CopyPull(to, from *db.Conn, ours, theirs model.Ref) (bool, error) {
	versions, err := Of(from, theirs)
	if err != nil {
		return false, err
	}
	for i := range versions {
		if strings.EqualFold(versions[i].Repo, theirs.Repo) {
			versions[i].Repo = ours.Repo
		}
	}
	return false, putVersions(to, ours, versions...)
}

// ForgetPull removes a pull request's copies of what is forgotten, and counts the texts that go.
func ForgetPull(c *db.Conn, repo model.Repo, number int, t *model.Tombstones, really bool) (texts int, err error) {
	if len(t.All()) == 0 {
		return 0, nil
	}
	pull := model.Ref{Repo: repo.Name, Number: number}
	old, err := Of(c, pull)
	if err != nil || len(old) == 0 {
		return 0, err
	}
	linked, err := db.All(c, `SELECT issue_repo, issue_number FROM _closes WHERE repo = ? AND number = ? AND how = ?`,
		db.Args{pull.Repo, number, model.ClosingLinked}, db.RefPlaces)
	if err != nil {
		return 0, err
	}
	anchors := t.Anchors(repo, number)
	var left []Version
	for _, v := range old {
		// An issue that only the description named would tell what that said.
		unnamed := (anchors[model.PullAnchor] || anchors[model.TitleAnchor]) &&
			!slices.ContainsFunc(linked, func(ref model.Ref) bool { return Same(ref, v.Ref) })
		silenced := slices.ContainsFunc(t.Accounts(repo), v.Author.Is)
		switch {
		case unnamed || t.Whole(model.Repo{Name: v.Repo}, v.Number) || silenced && v.Earlier:
			texts++
			continue
		case silenced && v.Title+v.Body != "":
			texts, v.Title, v.Body = texts+1, "", ""
		}
		left = append(left, v)
	}
	if !really {
		return texts, nil
	}
	return texts, replace(c, pull, old, left)
}

// Holders lists the pull requests that have a copy of something that is forgotten.
func Holders(c *db.Conn, t *model.Tombstones) (holders []model.Ref, err error) {
	type pull struct {
		repo   model.Repo
		number int
	}
	all, err := db.All(c, `SELECT DISTINCT r.id, r.repo, number FROM _issues JOIN _repos AS r USING (repo)`, nil,
		func(p *pull) db.Args { return db.Args{&p.repo.ID, &p.repo.Name, &p.number} })
	for _, p := range all {
		texts, err := ForgetPull(c, p.repo, p.number, t, false)
		switch {
		case err != nil:
			return nil, err
		case texts > 0:
			holders = append(holders, model.Ref{Repo: p.repo.Name, Number: p.number})
		}
	}
	return holders, err
}

// FollowRename gives a repository's own issues its present name.
func FollowRename(c *db.Conn, repo string) error {
	return c.Exec(`
		UPDATE _issues SET issue_repo = repo
		WHERE repo = ?1 AND issue_repo IN (SELECT value FROM _repos, json_each(former_names) WHERE repo = ?1)`, repo)
}
