package web

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/story"
)

type commitPage struct {
	read.Commit
	Changes *changes
}

// commit shows a commit in its pull request, or else by itself.
func (s *server) commit(v *request) error {
	hash := strings.TrimSuffix(v.PathValue("hash"), path.Ext(v.PathValue("hash")))
	if v.repo.Name == "" || !read.IsHash(hash) {
		return errNoPage
	}
	found, err := s.archive.Find(v.Context(), v.repo.Name, hash)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(found, func(m read.Match) bool { return m.Number != 0 }) {
		if len(found) > 1 || found[0].How == "brought along" || found[0].How == "test merge" {
			return v.redirect(v.base() + "/find?q=" + hash)
		}
		return v.redirect(found[0].PullPath() + "/commits/" + found[0].What)
	}
	page := commitPage{Changes: &changes{}}
	if page.Commit, err = s.archive.Commit(v.Context(), v.repo.Name, hash); err != nil {
		return err
	}
	if page.SHA == "" {
		return fmt.Errorf("the commit %s is %w", hash, db.ErrNotFound)
	}
	patches, from, err := s.fromMirror(v, "", page.SHA, false)
	if err != nil {
		return err
	}
	page.Changes.from, page.Changes.to, page.Changes.Missing = from, page.SHA, from == ""
	files, _ := new(story.Story).Diff(patches, page.SHA)
	page.Changes.draw(files, v.repo.Name, false)
	return render(v, http.StatusOK, "commit", "Commit "+story.Short(page.SHA), page)
}
