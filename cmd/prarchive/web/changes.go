package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/git"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/story"
)

// changes is a diff with its threads.
type changes struct {
	// Words says what it is the diff of, or why there is none. It is "" for the last head's.
	Words    string
	Missing  bool
	OnGitHub string       // the address of the same diff there
	Commit   *story.Entry // if it is that of one commit
	Files    []fileView
	Others   []story.Thread   // on files that it does not have
	Since    []story.Approval // those of earlier heads, one for each person and head
	from, to string
}

// splitRange reads A..B, A...B, or B alone.
func splitRange(hashes string) (from, to string) {
	from, to, found := strings.Cut(hashes, "..")
	if !found {
		return "", from
	}
	return from, strings.TrimPrefix(to, ".")
}

// changes finds the diff that an address names: the last head's, an earlier head's, that between two of them, or with
// oneCommit that of a commit alone.
func (s *server) changes(v *request, pull *story.Story, hashes string, oneCommit bool) (*changes, error) {
	c := &changes{from: pull.Base, to: cmp.Or(pull.PatchedSHA, pull.Head)}
	patches := pull.Patches
	switch {
	case hashes != "":
		var err error
		if patches, err = s.chosenPatches(v, pull, c, hashes, oneCommit); err != nil {
			return nil, err
		}
	case len(patches) == 0:
		c.Missing = true
		for _, f := range pull.Files {
			patches = append(patches, model.Patch{Path: f.Path})
		}
	case c.to != pull.Head && pull.Landing == nil:
		c.Words = "These are the changes as of " + story.Short(c.to) + ". Those of the last head are not archived."
	}
	files, others := pull.Diff(patches, c.to)
	c.Others = others
	c.draw(files, pull.Repo, s.Static)
	for i := 0; c.Missing && i < len(c.Files); i++ {
		c.Files[i].Additions, c.Files[i].Deletions = pull.Files[i].Additions, pull.Files[i].Deletions
	}
	for _, a := range slices.Backward(pull.Approvals) {
		same := func(other story.Approval) bool { return other.Approver == a.Approver && other.SHA == a.SHA }
		if a.SHA != "" && a.SHA != pull.Head && pull.Head != "" && !slices.ContainsFunc(c.Since, same) {
			c.Since = append(c.Since, a)
		}
	}
	return c, nil
}

func (s *server) chosenPatches(
	v *request, pull *story.Story, c *changes, hashes string, oneCommit bool,
) (patches []model.Patch, err error) {
	from, to := splitRange(hashes)
	if to == "HEAD" {
		to = pull.Head
	}
	c.from, c.to = cmp.Or(pull.Resolve(from), from), pull.Resolve(to)
	if c.to == "" || from != "" && !read.IsHash(from) {
		c.Words, c.Missing = "The archive has no such commit in this pull request.", true
		return nil, nil
	}
	if from != "" {
		return s.patchesOfRange(v, pull, c)
	}
	c.OnGitHub = model.Address(pull.Host, v.URL.EscapedPath())
	c.Words = "The whole change as of " + story.Short(c.to)
	if oneCommit {
		c.Words, c.Commit = "What the commit "+story.Short(c.to)+" changed", commitOf(pull, c.to)
	}
	switch {
	case c.to == pull.PatchedSHA && len(pull.Patches) > 0 && (!oneCommit || hasOneCommit(pull)):
		patches, c.from = pull.Patches, pull.Base
		c.Words += "."
		return patches, nil
	case oneCommit:
		patches, c.from, err = s.fromMirror(v, "", c.to, false)
	case pull.Base != "":
		patches, c.from, err = s.fromMirror(v, pull.Base, c.to, true)
	}
	c.endWords("")
	return patches, err
}

func (s *server) patchesOfRange(v *request, pull *story.Story, c *changes) (patches []model.Patch, err error) {
	c.OnGitHub = model.Address(pull.Host, "/"+pull.Repo+"/compare/"+c.from+".."+c.to)
	c.Words = "What changed from " + story.Short(c.from) + " to " + story.Short(c.to)
	for _, d := range pull.Interdiffs {
		if d.Before == c.from && d.After == c.to && d.Change != "" {
			c.Words += ", without what a rebase brought: " + story.ChangeWords(d.Change) + "."
			c.from = "" // Its old side is that head on the new base, which is no commit.
			return model.ParsePatches(d.Diff), nil
		}
	}
	patches, c.from, err = s.fromMirror(v, c.from, c.to, false)
	c.endWords(", with whatever a rebase brought")
	return patches, err
}

// endWords follows a look in the mirror, which leaves from empty if it lacks the commits.
func (c *changes) endWords(ifFound string) {
	c.Missing = c.from == ""
	if c.Missing {
		c.Words += " is not archived, and no mirror here has it."
		return
	}
	c.Words += ifFound + "."
}

func commitOf(pull *story.Story, sha string) *story.Entry {
	for i, e := range pull.Timeline {
		if e.Kind == model.Committed && e.Subject == sha {
			return &pull.Timeline[i]
		}
	}
	return nil
}

// hasOneCommit reports whether the pull request's change is surely that of its head alone.
func hasOneCommit(pull *story.Story) bool {
	var hashes []string
	for _, e := range pull.Timeline {
		if e.Kind == model.Committed && e.GoneAt == "" {
			hashes = append(hashes, e.Subject)
		}
	}
	return len(pull.Gaps) == 0 && slices.Equal(hashes, []string{pull.PatchedSHA})
}

// fromMirror is git.Clone.Changes for the request's repository. The start is "" if there is no mirror either.
func (s *server) fromMirror(v *request, from, to string, fork bool) (_ []model.Patch, start string, err error) {
	dir, err := git.Dir(s.gitCache, v.repo)
	if mirror, ok := git.MirrorAt(dir, to); err == nil && ok {
		return mirror.Changes(v.Context(), from, to, fork)
	}
	return nil, "", nil
}
