package revert

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// Link is one revert of one thing.
type Link struct {
	By       model.Ref    `json:"by"` // its Number is 0 for a bare commit
	SHA      string       `json:"sha"`
	Of       model.Ref    `json:"of"` // zero if the reverted commit is of no archived pull request
	OfSHA    string       `json:"of_sha"`
	Landed   bool         `json:"landed"`
	Partial  bool         `json:"partial"`
	Standing bool         `json:"standing"` // landed, whole, and not undone
	Evidence string       `json:"evidence"` // kinds of Evidence, with commas between
	At       model.Time   `json:"occurred_at"`
	Extent   model.Extent `json:"extent"` // how much of the target it undoes, whatever else it does
	isReland bool         // Of is what it brings back, not what it undoes
}

// reverter is a pull request or a bare commit that reverts something.
type reverter struct {
	model.Ref
	since model.Time
	own   []string // its commits; undoing one of these is no revert
}

// finding gathers all the evidence that one reverter undoes one target.
type finding struct {
	target   *Pull // nil if it is not archived
	link     Link
	evidence []Evidence
	declared bool     // the pull request as a whole is said to be the revert of the target as a whole
	named    bool     // a title names the target as a whole
	hashes   []string // the target's commits that are undone
	commits  int      // how many of the reverter's commits undo the target
}

type findings struct {
	*Index
	by   reverter
	list []*finding
}

// add looks up the pointers of one text, and gives the findings that they add to. A title alone counts only if nothing
// surer is found, since many pull requests can have the same title.
func (f *findings) add(pointers []Pointer) (touched []*finding) {
	selfUndo := false
	for _, p := range pointers {
		if p.SHA != "" && containsHash(f.by.own, p.SHA) {
			selfUndo = true
		} else if found := f.follow(p); found != nil {
			touched = append(touched, found)
		}
	}
	for _, p := range pointers {
		if p.Title == "" || selfUndo {
			continue
		}
		i := slices.IndexFunc(f.list, func(found *finding) bool {
			return found.target != nil && found.link.isReland == p.Reland && p.names(found.target.Title)
		})
		resolved := slices.ContainsFunc(f.list, func(found *finding) bool {
			return found.link.Of.Number != 0 && (p.Evidence == Title || slices.Contains(touched, found))
		})
		if i >= 0 && (!resolved || p.Evidence == Title || slices.Contains(touched, f.list[i])) {
			touched = append(touched, f.note(f.list[i].target, f.list[i].link.Of, p))
		} else if target := f.byTitleBefore(p, f.by); target != nil && !resolved {
			touched = append(touched, f.note(target, target.Ref, p))
		}
	}
	return touched
}

// follow looks up a pointer by its hash or its number. It gives nil if that leads nowhere.
func (f *findings) follow(p Pointer) *finding {
	ref := f.current(p.Ref)
	target := f.byRef[ref]
	if p.SHA != "" {
		if owner := f.ownerOf(p.SHA, f.by.Repo, false); owner != nil && (owner.LandedAt != "" || target == nil) {
			target, ref = owner, owner.Ref
		} else if target == nil {
			return f.note(nil, model.Ref{}, p)
		}
	}
	switch {
	case ref.Number == 0 || ref == f.by.Ref:
		return nil
	case target == nil && !p.Sure &&
		(p.Evidence != Branch ||
			!slices.ContainsFunc(f.list, func(found *finding) bool { return found.link.Of == ref })):
		return nil // The number could be an issue's.
	case p.Evidence == Branch && target != nil && target.HeadRef != "" && target.HeadRef != p.Branch:
		return nil // The branch was named by hand, as in revert-2024-changes.
	}
	return f.note(target, ref, p)
}

// note adds a pointer to the finding for its target.
func (f *findings) note(target *Pull, ref model.Ref, p Pointer) *finding {
	link := Link{Of: ref, isReland: p.Reland}
	if ref.Number == 0 {
		link.OfSHA = p.SHA
	}
	i := slices.IndexFunc(f.list, func(found *finding) bool {
		return found.link.Of == ref && found.link.isReland == p.Reland &&
			(ref.Number != 0 || sameHash(found.link.OfSHA, p.SHA))
	})
	if i < 0 {
		i, f.list = len(f.list), append(f.list, &finding{target: target, link: link})
	}
	found := f.list[i]
	found.evidence, found.link.Partial = append(found.evidence, p.Evidence), found.link.Partial || p.Partial
	switch {
	case p.SHA != "":
		found.hashes = append(found.hashes, p.SHA)
		if len(p.SHA) > len(found.link.OfSHA) {
			found.link.OfSHA = p.SHA
		}
	case p.Title != "":
		found.named = true
		found.declared = found.declared || p.Evidence == Title && p.Ref.Number != 0
	case p.Evidence != Message:
		found.declared = true
	}
	return found
}

// covers reports whether all of the target is undone.
func (f *finding) covers() bool {
	if f.target == nil || len(f.hashes) == 0 || containsHash(f.hashes, f.target.MergeSHA) {
		return true
	}
	liveCommits := f.target.liveCommits()
	// After a rebase merge the commits on the branch have other hashes than those archived.
	if !slices.ContainsFunc(liveCommits, func(hash string) bool { return containsHash(f.hashes, hash) }) {
		return f.named || len(liveCommits) <= max(f.commits, 1)
	}
	return !slices.ContainsFunc(liveCommits, func(hash string) bool { return !containsHash(f.hashes, hash) })
}

func (f *finding) finish(otherWork bool) Link {
	link := f.link
	link.Extent = extentOf(link.Partial || !f.declared && !f.covers())
	link.Partial = link.Extent == model.ExtentPart || !f.declared && otherWork
	link.addEvidence(f.evidence...)
	return link
}

func (l *Link) addEvidence(more ...Evidence) {
	all := strings.FieldsFunc(l.Evidence, func(r rune) bool { return r == ',' })
	for _, e := range more {
		all = append(all, string(e))
	}
	slices.Sort(all)
	l.Evidence = strings.Join(slices.Compact(all), ",")
}

// Resolve gives every link, in order. Where the patches tell, they win over the words.
func (x *Index) Resolve(patches Patches) []Link {
	var links []Link
	for _, p := range x.claimants {
		links = append(links, x.linksOf(p)...)
	}
	for _, p := range x.claimants {
		links = append(links, x.mentionsOf(p)...)
	}
	// Squash merges go first, so that the commits that led to them find their pull request. A bot's comment has no
	// hash, and goes last.
	for _, pass := range []func(Commit) bool{
		func(c Commit) bool { return c.Squashes != 0 },
		func(c Commit) bool { return c.Squashes == 0 && c.SHA != "" },
		func(c Commit) bool { return c.SHA == "" },
	} {
		for _, p := range x.claimants {
			for _, c := range p.Claims.Pushed {
				if pass(c) {
					links = x.addPushed(links, p, c)
				}
			}
		}
	}
	return x.chain(links, patches)
}

// linksOf gives the links in which an archived pull request is the one that reverts.
func (x *Index) linksOf(p *Pull) (links []Link) {
	f := findings{Index: x, by: reverter{p.Ref, p.CreatedAt, strings.Fields(p.Hashes)}}
	reverting := 0
	for _, c := range p.Claims.Commits {
		touched := slices.Compact(f.add(c.Pointers))
		if len(touched) > 0 && containsHash(p.liveCommits(), c.SHA) {
			reverting++
		}
		for _, found := range touched {
			found.commits, found.link.SHA = found.commits+1, c.SHA
		}
	}
	f.add(p.Claims.Pointers)
	for _, found := range f.list {
		// Where no commit says that it reverts, the title or the description speaks for all of them.
		link := found.finish(reverting > 0 && reverting < len(p.liveCommits()))
		link.By, link.Landed, link.At = p.Ref, p.LandedAt != "", cmp.Or(p.LandedAt, p.CreatedAt)
		link.SHA = cmp.Or(p.MergeSHA, link.SHA)
		if link.Of.Number != 0 ||
			!slices.ContainsFunc(f.list, func(other *finding) bool { return other.declared || other.named }) {
			links = append(links, link)
		}
	}
	return links
}

// mentionsOf finds reverts that are not archived themselves, but that a cross-reference shows.
func (x *Index) mentionsOf(p *Pull) (links []Link) {
	for _, m := range p.Claims.Mentions {
		if by := x.current(m.Ref); x.byRef[by] == nil {
			links = append(links, Link{
				By: by, Of: p.Ref, Landed: m.Merged, Partial: m.Partial, Extent: extentOf(m.Partial),
				Evidence: string(Reference), At: m.At,
			})
		}
	}
	return links
}

// addPushed adds a commit that refers to a pull request: to the revert that it is part of,
// or else as one pushed straight to the branch.
func (x *Index) addPushed(links []Link, host *Pull, c Commit) []Link {
	by := model.Ref{Repo: host.Repo, Number: c.Squashes}
	if x.ownerOf(c.SHA, host.Repo, true) != nil || x.byRef[by] != nil {
		return links // The commit's own pull request is archived, and has given its links already.
	}
	f := findings{Index: x, by: reverter{Ref: by, since: c.At}}
	f.add(c.Pointers)
	for _, found := range f.list {
		link := found.finish(!c.Titled && c.Squashes != 0)
		link.By, link.SHA, link.Landed, link.At = by, c.SHA, true, c.At
		i := slices.IndexFunc(links, func(known Link) bool { return known.includes(link) })
		switch {
		case link.Of.Number == 0 && len(f.list) > 1:
		case i < 0:
			links = append(links, link)
		case c.Squashes != 0:
			links[i].SHA, links[i].OfSHA, links[i].Landed, links[i].At = link.SHA, link.OfSHA, true, link.At
			fallthrough
		default:
			links[i].addEvidence(found.evidence...)
		}
	}
	return links
}

// includes reports whether a pushed commit is part of this revert: by its number, its hash, or for lack
// of both, by its time.
func (l Link) includes(pushed Link) bool {
	switch {
	case l.Of != pushed.Of || l.isReland != pushed.isReland || l.Of.Number == 0 && l.OfSHA != pushed.OfSHA:
		return false
	case pushed.By.Number != 0:
		return l.By == pushed.By
	case l.By.Number == 0 && pushed.SHA != "":
		return l.SHA == pushed.SHA
	}
	return l.At.Std().Sub(pushed.At.Std()).Abs() <= 24*time.Hour &&
		(pushed.SHA == "" && l.Landed || strings.Contains(l.Evidence, string(Reference)))
}
