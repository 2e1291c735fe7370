package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// Totals are a repository's numbers of pull requests.
type Totals struct {
	Repo     string `json:"repo"`
	OnGitHub int    `json:"on_github"`
	Archived int    `json:"archived"` // without those that GitHub has dropped
	Listed   int    `json:"listed"`   // how many were compared by number
}

func (r *repo) holding(number int) (read.Holding, bool) {
	i, ok := slices.BinarySearchFunc(r.Pulls, number, func(h read.Holding, number int) int {
		return cmp.Compare(h.Number, number)
	})
	if !ok {
		return read.Holding{}, false
	}
	return r.Pulls[i], true
}

func (r *repo) due(number int) bool {
	_, ok := slices.BinarySearch(r.Due, number)
	return ok
}

// checkTotals lists a repository, the latest change first, as far as the units allow.
func (v *verifier) checkTotals(ctx context.Context, r *repo) error {
	owner, name := r.Repo.Split()
	if err := v.client.ActFor(ctx, owner, name); err != nil {
		return err
	}
	req := source.Request{Repo: r.Repo.Name, Opening: true}
	if r.sampled {
		req.Walk = source.LatestUpdated
	}
	page, err := v.graphql.List(ctx, req)
	switch {
	case err != nil:
		return err
	case r.Repo.ID > 0 && page.Repo.ID != r.Repo.ID ||
		r.Repo.Host != "" && !strings.EqualFold(page.Repo.Host, r.Repo.Host):
		return fmt.Errorf("that name is now another repository's, on %s. Check --api-url, or run sync", page.Repo.Host)
	}
	r.live = page.Repo
	if !r.sampled {
		return nil
	}
	t := tally{verifier: v, repo: r, listed: map[int]bool{}, total: page.Total}
	for t.addPage(page) && page.Next != "" && v.mayList() {
		page, err = v.graphql.List(ctx, source.Request{
			Repo: r.live.Name, Walk: source.LatestUpdated, Cursor: page.Next,
		})
		if err != nil {
			return err
		}
	}
	t.finish(page.Next == "")
	return nil
}

// tally compares a listing with the archive.
type tally struct {
	*verifier
	repo     *repo
	listed   map[int]bool
	total    int
	excused  int  // how many are not archived because they are new since the last sync, or were never asked for
	pastSync bool // the listing has come to those that have not changed since the last sync
}

// addPage reports whether the page had any pull request for the first time.
func (t *tally) addPage(page *source.Page) (progress bool) {
	r := t.repo
	for _, entry := range page.Entries {
		if t.listed[entry.Number] {
			continue
		}
		t.listed[entry.Number], t.pastSync, progress = true, entry.UpdatedAt < r.Marks.Updated, true
		h, archived := r.holding(entry.Number)
		ref := model.Ref{Repo: r.Repo.Name, Number: entry.Number}
		switch {
		case !archived && r.shouldHave(entry):
			t.add(ref, Loss, "GitHub has it, and the archive does not")
		case !archived:
			t.excused++
		case h.Gone:
			t.add(ref, Change, "it is marked as gone, and GitHub shows it again")
		// Entry.Items is one more than the length of the timeline.
		case h.Fingerprint == entry.Fingerprint && entry.Items-1 > h.Timeline:
			r.longer[entry.Number] = true
		}
	}
	return progress
}

// shouldHave reports whether the last sync was bound to archive a pull request.
func (r *repo) shouldHave(entry model.Entry) bool {
	m := r.Marks
	asked := m.Covered && (m.CoveredSince == "" || entry.UpdatedAt >= m.CoveredSince && entry.UpdatedAt <= m.Updated)
	return asked && entry.CreatedAt <= m.Updated && !r.due(entry.Number) && !r.Forgotten(entry.Number)
}

func (t *tally) finish(listedAll bool) {
	r, whole := t.repo, model.Ref{Repo: t.repo.Repo.Name}
	totals, unlisted := Totals{Repo: r.Repo.Name, OnGitHub: t.total, Listed: len(t.listed)}, 0
	for _, h := range r.Pulls {
		if !h.Gone {
			totals.Archived++
		}
		if !h.Gone && !t.listed[h.Number] {
			unlisted++
		}
	}
	t.report.Repos = append(t.report.Repos, totals)
	if t.excused > 0 {
		t.add(whole, Change, fmt.Sprintf("%d of its pull requests are not archived, because they are new, still due, "+
			"forgotten or were not asked for", t.excused))
	}
	if listedAll && unlisted > 0 {
		t.add(whole, Change, fmt.Sprintf("GitHub no longer lists %d of the archived pull requests", unlisted))
	}
	// The rest have not changed since the last sync, so the archive must have as many of them as GitHub counts.
	missing := t.total - len(t.listed) - unlisted - r.accountedFor(t.listed)
	if !listedAll && t.pastSync && r.Marks.Covered && r.Marks.CoveredSince == "" && r.Marks.Shortfall == "" &&
		missing > 0 {
		t.add(whole, Loss, fmt.Sprintf("GitHub counts %d more of its older pull requests than the archive has",
			missing))
	}
}

// accountedFor counts the pull requests outside a listing that are known not to be archived:
// those that are due or forgotten.
func (r *repo) accountedFor(listed map[int]bool) int {
	numbers := slices.Clone(r.Due)
	for _, t := range r.Tombstones.All() {
		if t.Number != 0 && t.Anchor == "" && t.Covers(r.Repo, t.Number) {
			numbers = append(numbers, t.Number)
		}
	}
	slices.Sort(numbers)
	return len(slices.DeleteFunc(slices.Compact(numbers), func(number int) bool {
		_, archived := r.holding(number)
		return archived || listed[number]
	}))
}
