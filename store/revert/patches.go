package revert

import (
	"github.com/prarchive/prarchive/store/backport"
	"github.com/prarchive/prarchive/store/model"
)

func extentOf(partly bool) model.Extent {
	if partly {
		return model.ExtentPart
	}
	return model.ExtentWhole
}

// Patches is what the code says about reverts.
type Patches struct {
	// Elsewhere reports whether a revert is on another branch than its target. It may be nil.
	Elsewhere func(Link) bool
	// Backports carry reverts to other branches.
	Backports []backport.Link
	// Undos has a link for each change that holds the whole inverse of an earlier one.
	Undos []Link
	// Extent compares the two ends of a link that rests on words. It gives "" if their patches do not tell.
	// It may be nil.
	Extent func(Link) model.Extent
}

// apply corrects the links that rest on words by what the patches show, and adds the reverts that only the
// patches show.
func (p Patches) apply(links []Link) []Link {
	type ends struct{ by, of node }
	endsOf := func(l Link) ends { return ends{nodeOf(l.By, l.SHA), nodeOf(l.Of, l.OfSHA)} }
	places, reverters := map[ends]int{}, map[node]bool{}
	for i := range links {
		l := &links[i]
		places[endsOf(*l)], reverters[endsOf(*l).by] = i, true
		if p.Extent == nil || !l.Landed {
			continue
		}
		if extent := p.Extent(*l); extent != "" {
			l.Extent, l.Partial = extent, l.Partial || extent == model.ExtentPart
			l.addEvidence(Patch)
		}
	}
	for _, undo := range p.Undos {
		i, known := places[endsOf(undo)]
		switch {
		case known:
			links[i].Extent, links[i].Landed = model.ExtentWhole, true
			links[i].Partial = links[i].Partial && undo.Partial
			links[i].addEvidence(Patch)
		// A direct push that undoes another direct push concerns no pull request, unless the one that it
		// undoes was itself a revert.
		case undo.By.Number != 0 || undo.Of.Number != 0 || reverters[endsOf(undo).of]:
			places[endsOf(undo)], reverters[endsOf(undo).by], links = len(links), true, append(links, undo)
		}
	}
	return links
}
