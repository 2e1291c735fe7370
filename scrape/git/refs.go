package git

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// Refs is what a mirror holds after an update.
type Refs struct {
	Default  string
	Branches map[string]string // their tips, by name
	Tags     []model.Release
}

// tipRefs holds a ref for each branch and tag, named after its hash. Git keeps refs as files, so their own names
// would collide where a file system ignores case, and some cannot be files on Windows at all.
const tipRefs = "refs/tips/"

// Update fetches the branches and the tags.
func (m *Mirror) Update(ctx context.Context) (Refs, error) {
	arguments := []string{"ls-remote", "--symref", "--", m.remote.URL, "HEAD", "refs/heads/*", "refs/tags/*"}
	if m.remote.Origin != "" {
		arguments = append(arguments, "refs/remotes/"+m.remote.Origin+"/*")
	}
	listed, err := m.online(ctx, nil, arguments...)
	refs, tips := parseRefs(asRemote(listed, m.remote.Origin))
	if err != nil || len(tips) == 0 {
		return Refs{}, err
	}
	// HEAD names no branch, so that no git reads attributes from the repository's own files.
	m.format = formatOf(tips[0])
	if _, err := m.lines(ctx, "", nil, "init", "--bare", "--quiet", "--template=", "--initial-branch=prarchive/none",
		"--object-format="+m.format.name); err != nil {
		return refs, err
	}
	if err := m.holdTips(ctx, tips); err != nil {
		return refs, err
	}
	dates := map[string]model.Time{}
	err = m.each(ctx, "", nil, func(line string) error {
		sha, date, _ := strings.Cut(line, " ")
		if seconds, err := strconv.ParseInt(date, 10, 64); err == nil {
			dates[sha] = model.TimeOf(time.Unix(seconds, 0))
		}
		return nil
	}, "for-each-ref", "--format=%(objectname) %(creatordate:unix)")
	for i := range refs.Tags {
		refs.Tags[i].At = dates[refs.Tags[i].SHA]
	}
	// A tag of a file has no date.
	refs.Tags = slices.DeleteFunc(refs.Tags, func(tag model.Release) bool { return tag.At == "" })
	return refs, err
}

func parseRefs(listed []string) (refs Refs, tips []string) {
	refs.Branches = map[string]string{}
	for _, line := range listed {
		value, name, _ := strings.Cut(line, "\t")
		branch, isBranch := strings.CutPrefix(name, "refs/heads/")
		tag, isTag := strings.CutPrefix(name, "refs/tags/")
		target, symbolic := strings.CutPrefix(value, "ref: refs/heads/")
		switch {
		case symbolic && name == "HEAD":
			refs.Default = model.CleanText(target)
		case !IsHash(value):
		// This line follows that of an annotated tag.
		case strings.HasSuffix(name, "^{}"):
			if last := len(refs.Tags) - 1; last >= 0 && refs.Tags[last].Tag+"^{}" == tag {
				refs.Tags[last].Commit = value
			}
		case isBranch:
			refs.Branches[model.CleanText(branch)], tips = value, append(tips, value)
		case isTag:
			refs.Tags, tips = append(refs.Tags, model.Release{SHA: value, Tag: tag}), append(tips, value)
		}
	}
	return refs, tips
}

// holdTips leaves the mirror with a ref for each of the tips, and no other. The objects of the others stay.
func (m *Mirror) holdTips(ctx context.Context, tips []string) error {
	held, err := m.lines(ctx, "", nil, "for-each-ref", "--format=%(refname)")
	if err != nil {
		return err
	}
	lacking := map[string]bool{}
	for _, sha := range tips {
		lacking[tipRefs+sha] = true
	}
	var refspecs, deletions []string
	for _, name := range held {
		if !lacking[name] {
			deletions = append(deletions, "delete "+name)
		}
		delete(lacking, name)
	}
	for _, name := range slices.Sorted(maps.Keys(lacking)) {
		refspecs = append(refspecs, "+"+strings.TrimPrefix(name, tipRefs)+":"+name)
	}
	// The old refs go last, since they tell the server what need not be sent.
	if len(refspecs) > 0 {
		err = m.fetch(ctx, refspecs)
	}
	if err == nil && len(deletions) > 0 {
		_, err = m.lines(ctx, "", deletions, "update-ref", "--stdin")
	}
	return err
}

// MadeAt gives the date of a commit that the mirror has.
func (m *Mirror) MadeAt(ctx context.Context, sha string) (model.Time, error) {
	c, err := m.commit(ctx, sha)
	if c == nil {
		return "", cmp.Or(err, missingObject("the commit "+sha))
	}
	return c.time(), nil
}
