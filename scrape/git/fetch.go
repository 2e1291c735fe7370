package git

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// ErrRefused means that GitHub does not give this repository's code to this token.
var ErrRefused = errors.New("GitHub does not give its code")

var (
	refusal = regexp.MustCompile(`(?i)repository '.*' not found|returned error: ` +
		`(?:30\d|401|403|404|451)|could not read Username|Authentication failed`)
	missing = regexp.MustCompile(`not our ref|unadvertised object|no such remote ref|couldn't find remote ref`)
)

// online runs a command that talks to the remote.
func (m *Mirror) online(ctx context.Context, input []string, arguments ...string) ([]string, error) {
	if m.remote.Local {
		return m.lines(ctx, "", input, arguments...)
	}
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
	_, err := m.online(ctx, refspecs,
		slices.Concat([]string{"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--stdin"}, options,
			[]string{"--", m.remote.URL})...)
	return err
}

const (
	batch = 500
	// spotChecks is how many commits are fetched anyway, of those that the server says it lacks.
	spotChecks = 3
)

// FetchCommits fetches those of some commits that the mirror lacks and that the server still has.
//
// One missing commit fails a whole fetch, and most heads that were force-pushed away long ago are missing. So it first
// asks the server which it has. If a commit that the server denied can be fetched anyway, all the others are tried too.
func (m *Mirror) FetchCommits(ctx context.Context, tip string, hashes []string) error {
	lacking, err := m.lacking(ctx, hashes)
	if err != nil || len(lacking) == 0 {
		return err
	}
	if m.remote.Local {
		return m.copyCommits(ctx, lacking)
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

// copyCommits takes those of some commits that a local remote has.
func (m *Mirror) copyCommits(ctx context.Context, hashes []string) error {
	listed, err := (&Mirror{dir: m.remote.URL}).lines(ctx, "", hashes, "cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return err
	}
	return m.fetchAll(ctx, slices.DeleteFunc(listed, func(line string) bool { return !IsHash(line) }))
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
		seen[sha] = true
		if c == nil {
			lacking = append(lacking, sha)
		}
	}
	return lacking, nil
}

// fetchAll halves a batch that has a missing commit, until only that one is left out.
func (m *Mirror) fetchAll(ctx context.Context, hashes []string) error {
	for some := range slices.Chunk(hashes, batch) {
		err := m.fetch(ctx, some)
		if err != nil && !complains(err, missing) {
			return err
		}
		if err == nil || len(some) == 1 {
			continue
		}
		for half := range slices.Chunk(some, (len(some)+1)/2) {
			if err := m.fetchAll(ctx, half); err != nil {
				return err
			}
		}
	}
	return nil
}
