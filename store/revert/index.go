package revert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// Pull is what resolving needs to know of a pull request.
type Pull struct {
	model.Ref
	Title, HeadRef, MergeSHA string
	Hashes                   string // see Hashes
	CreatedAt, LandedAt      model.Time
	Claims                   Claims
}

// liveCommits lists the commits that make up the pull request, without merges and those that were force-pushed away.
func (p *Pull) liveCommits() []string {
	return slices.DeleteFunc(strings.Fields(p.Hashes), func(hash string) bool { return hash[0] == '-' })
}

func sameHash(a, b string) bool {
	a, b = strings.TrimPrefix(a, "-"), strings.TrimPrefix(b, "-")
	n := min(len(a), len(b))
	return n >= hashKeyLength && a[:n] == b[:n]
}

func containsHash(hashes []string, sha string) bool {
	return slices.ContainsFunc(hashes, func(hash string) bool { return sameHash(hash, sha) })
}

const (
	hashKeyLength  = 7
	titleKeyLength = 20
)

// Index finds the pull requests that claims can point to. It keeps only those, so it stays small in a large archive.
type Index struct {
	claimants []*Pull
	names     map[string]string
	byRef     map[model.Ref]*Pull
	byHash    map[string][]*Pull
	byTitle   map[string][]*Pull
}

// NewIndex takes the pull requests that have claims, and each repository's current name by every name that it
// has had, in lower case.
func NewIndex(claimants []Pull, names map[string]string) *Index {
	x := &Index{names: names, byRef: map[model.Ref]*Pull{}, byHash: map[string][]*Pull{}, byTitle: map[string][]*Pull{}}
	for i := range claimants {
		p := &claimants[i]
		x.claimants, x.byRef[p.Ref] = append(x.claimants, p), p
		x.want(p.Claims.Pointers)
		for _, c := range slices.Concat(p.Claims.Commits, p.Claims.Pushed) {
			x.want(append(c.Pointers, Pointer{SHA: c.SHA, Ref: model.Ref{Repo: p.Repo, Number: c.Squashes}}))
		}
		for _, m := range p.Claims.Mentions {
			x.want([]Pointer{{Ref: m.Ref}})
		}
	}
	return x
}

// want adds an empty entry for all that the pointers name. Offer fills only the entries that exist.
func (x *Index) want(pointers []Pointer) {
	for _, p := range pointers {
		if ref := x.current(p.Ref); x.byRef[ref] == nil {
			x.byRef[ref] = nil
		}
		x.byHash[hashKey(p.SHA)], x.byTitle[titleKey(p.Title)] = nil, nil
	}
	delete(x.byHash, "")
	delete(x.byTitle, "")
}

func (x *Index) current(ref model.Ref) model.Ref {
	return model.Ref{Repo: cmp.Or(x.names[strings.ToLower(ref.Repo)], ref.Repo), Number: ref.Number}
}

func hashKey(sha string) string {
	sha = strings.TrimPrefix(sha, "-")
	return sha[:min(len(sha), hashKeyLength)]
}

func titleKey(title string) string {
	title = plainTitle(title)
	return title[:min(len(title), titleKeyLength)]
}

// Offer shows the index one pull request. Every pull request of the archive is to be offered once, claimants too.
func (x *Index) Offer(offered Pull) {
	p, wanted := x.byRef[offered.Ref]
	if p == nil {
		p = &offered
	}
	add := func(index map[string][]*Pull, key string) {
		if list, ok := index[key]; ok && !slices.Contains(list, p) {
			index[key], wanted = append(list, p), true
		}
	}
	add(x.byTitle, titleKey(p.Title))
	add(x.byHash, hashKey(p.MergeSHA))
	for hash := range strings.FieldsSeq(p.Hashes) {
		add(x.byHash, hashKey(hash))
	}
	if wanted {
		x.byRef[p.Ref] = p
	}
}

// ownerOf finds the pull request that brought a commit. Several can hold it: the one in the
// same repository that landed first brought it, and the others only carried it along.
func (x *Index) ownerOf(sha, repo string, evenIfDropped bool) *Pull {
	var owners []*Pull
	for _, p := range x.byHash[hashKey(sha)] {
		own := containsHash(p.liveCommits(), sha) || evenIfDropped && containsHash(strings.Fields(p.Hashes), sha)
		if (sameHash(p.MergeSHA, sha) || own) && (p.Repo == repo || len(sha) >= hashLength) {
			owners = append(owners, p)
		}
	}
	if len(owners) == 0 {
		return nil
	}
	unless := func(good bool) int {
		if good {
			return 0
		}
		return 1
	}
	return slices.MinFunc(owners, func(a, b *Pull) int {
		return cmp.Or(unless(a.LandedAt != "")-unless(b.LandedAt != ""), unless(a.Repo == repo)-unless(b.Repo == repo),
			cmp.Compare(a.LandedAt, b.LandedAt), len(a.Hashes)-len(b.Hashes), cmp.Compare(a.Repo, b.Repo),
			a.Number-b.Number)
	})
}

// byTitleBefore finds the last pull request with a title to have landed by some time.
func (x *Index) byTitleBefore(pointer Pointer, by reverter) (last *Pull) {
	for _, p := range x.byTitle[titleKey(pointer.Title)] {
		if p.Repo == by.Repo && p.Number != by.Number && pointer.names(p.Title) && p.LandedAt != "" &&
			(by.since == "" || p.LandedAt[:10] <= by.since[:10]) &&
			(by.Number == 0 || p.Number < by.Number) &&
			(last == nil || p.LandedAt > last.LandedAt || p.LandedAt == last.LandedAt && p.Number > last.Number) {
			last = p
		}
	}
	return last
}
