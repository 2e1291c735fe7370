package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// ErrRefused means that GitHub does not give this repository's code to this token.
var ErrRefused = errors.New("GitHub does not give its code")

var (
	refusal = regexp.MustCompile(`(?i)repository '.*' not found|returned error: (?:30\d|401|403|404|451)|could not read Username|Authentication failed`)
	missing = regexp.MustCompile(`not our ref|unadvertised object|no such remote ref|couldn't find remote ref`)
)

// online runs a command that talks to the remote.
func (m *Mirror) online(ctx context.Context, input []string, arguments ...string) ([]string, error) {
	header, err := m.remote.Header(ctx)
	if err != nil {
		return nil, err
	}
	out, err := m.lines(ctx, header, input, arguments...)
	if complains(err, refusal) {
		return nil, fmt.Errorf("%w (%w). The token needs to read its contents", ErrRefused, err)
	}
	return out, err
}

func complains(err error, of *regexp.Regexp) bool {
	complaint, ok := errors.AsType[*Error](err)
	return ok && of.MatchString(complaint.Message)
}

func (m *Mirror) fetch(ctx context.Context, refspecs []string, options ...string) error {
	_, err := m.online(ctx, refspecs, slices.Concat([]string{"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--stdin"}, options, []string{"--", m.remote.URL})...)
	return err
}

// Refs is what a mirror holds after an update.
type Refs struct {
	Default  string
	Branches map[string]string // their tips, by name
	Tags     []model.Release
}

// Update fetches the branches and the tags.
func (m *Mirror) Update(ctx context.Context) (refs Refs, err error) {
	head, err := m.online(ctx, nil, "ls-remote", "--symref", "--", m.remote.URL, "HEAD")
	if err != nil {
		return refs, err
	}
	for _, line := range head {
		if name, ok := strings.CutPrefix(line, "ref: refs/heads/"); ok && strings.HasSuffix(name, "\tHEAD") {
			refs.Default = strings.TrimSuffix(name, "\tHEAD")
		}
	}
	if len(head) == 0 {
		return refs, nil // The repository is empty.
	}
	if err := m.fetch(ctx, []string{"+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"}, "--prune"); err != nil {
		return refs, err
	}
	listed, err := m.lines(ctx, "", nil, "for-each-ref", "--format=%(refname) %(objectname) %(creatordate:unix)")
	refs.Branches = map[string]string{}
	for _, line := range listed {
		var name, sha string
		var seconds int64
		if _, err := fmt.Sscan(line, &name, &sha, &seconds); err != nil {
			continue // A tag of a file has no date.
		}
		if branch, ok := strings.CutPrefix(name, "refs/heads/"); ok {
			refs.Branches[model.CleanText(branch)] = sha
		} else {
			refs.Tags = append(refs.Tags, model.Release{SHA: sha, Tag: strings.TrimPrefix(name, "refs/tags/"), At: model.TimeOf(time.Unix(seconds, 0))})
		}
	}
	return refs, err
}

const (
	batch = 500
	// spotChecks is how many of the commits that the server does not own to are asked for all the same.
	spotChecks = 3
)

// FetchCommits fetches those of some commits that the mirror lacks and that the server still has.
//
// One missing commit fails a whole fetch, and most heads that were force-pushed away long ago are missing. So it first
// asks which the server has. If one that it did not own to can be fetched anyway, its word is not taken for the others.
func (m *Mirror) FetchCommits(ctx context.Context, tip string, hashes []string) error {
	lacking, err := m.lacking(ctx, hashes)
	if err != nil || len(lacking) == 0 {
		return err
	}
	there, err := m.serverHas(ctx, tip, lacking)
	if err != nil {
		there = lacking // An old server cannot be asked. If it is out of reach, the fetch says so.
	}
	if err := m.fetchAll(ctx, there); err != nil {
		return err
	}
	rest, err := m.lacking(ctx, lacking)
	if err != nil {
		return err
	}
	checked := rest[:min(len(rest), spotChecks)]
	if err := m.fetchAll(ctx, checked); err != nil {
		return err
	}
	if still, err := m.lacking(ctx, checked); err != nil || len(still) == len(checked) {
		return err
	}
	return m.fetchAll(ctx, rest[len(checked):])
}

func (m *Mirror) lacking(ctx context.Context, hashes []string) (lacking []string, err error) {
	seen := map[string]bool{}
	for _, sha := range hashes {
		if seen[sha] || !IsHash(sha) {
			continue
		}
		c, err := m.commit(ctx, sha)
		if err != nil {
			return nil, err
		}
		if seen[sha] = true; c == nil {
			lacking = append(lacking, sha)
		}
	}
	return lacking, nil
}

// fetchAll halves a batch that has a missing commit, until only that one is left out.
func (m *Mirror) fetchAll(ctx context.Context, hashes []string) error {
	for some := range slices.Chunk(hashes, batch) {
		err := m.fetch(ctx, some)
		if complains(err, missing) {
			if err = nil; len(some) > 1 {
				err = cmp.Or(m.fetchAll(ctx, some[:len(some)/2]), m.fetchAll(ctx, some[len(some)/2:]))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
