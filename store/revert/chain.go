package revert

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
)

// chain follows revert, reland and revert again, and works out which links stand.
func (x *Index) chain(links []Link, patches Patches) []Link {
	slices.SortStableFunc(links, func(a, b Link) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.By.Repo, b.By.Repo), a.By.Number-b.By.Number,
			cmp.Compare(a.SHA, b.SHA),
			cmp.Compare(a.Of.Repo, b.Of.Repo), a.Of.Number-b.Of.Number, cmp.Compare(a.OfSHA, b.OfSHA))
	})
	var reverts, relands []Link
	for _, l := range links {
		if l.isReland {
			relands = append(relands, l)
		} else {
			reverts = append(reverts, l)
		}
	}
	// A hash that is of no archived pull request can still be that of a known revert.
	for i := range reverts {
		if l := &reverts[i]; l.Of.Number == 0 {
			j := slices.IndexFunc(reverts, func(r Link) bool { return r.By.Number != 0 && sameHash(r.SHA, l.OfSHA) })
			if j >= 0 {
				l.Of = reverts[j].By
			}
		}
	}
	for _, l := range relands {
		reverts = addReland(reverts, l)
	}
	reverts = patches.apply(addBackported(reverts, patches.Backports))
	c := chains{Index: x, links: reverts, elsewhere: patches.Elsewhere, against: map[node][]int{},
		stands: map[int]bool{}}
	for i, l := range reverts {
		c.against[nodeOf(l.Of, l.OfSHA)] = append(c.against[nodeOf(l.Of, l.OfSHA)], i)
	}
	for i := range reverts {
		reverts[i].Standing = c.standing(i)
	}
	return reverts
}

// addReland turns "this brings X back" into "this undoes the last revert of X".
func addReland(reverts []Link, reland Link) []Link {
	for _, undone := range slices.Backward(reverts) {
		same := undone.Of == reland.Of && (reland.Of.Number != 0 || sameHash(undone.OfSHA, reland.OfSHA))
		if !same || !undone.Landed || undone.At > reland.At ||
			nodeOf(undone.By, undone.SHA) == nodeOf(reland.By, reland.SHA) {
			continue
		}
		reland.Of, reland.OfSHA, reland.isReland = undone.By, undone.SHA, false
		if undone.By.Number == 0 {
			reland.Of = model.Ref{}
		}
		i := slices.IndexFunc(reverts, func(l Link) bool {
			return nodeOf(l.By, l.SHA) == nodeOf(reland.By, reland.SHA) &&
				nodeOf(l.Of, l.OfSHA) == nodeOf(reland.Of, reland.OfSHA)
		})
		if i < 0 {
			i, reverts = len(reverts), append(reverts, reland)
		}
		reverts[i].addEvidence(Reland)
		break
	}
	return reverts
}

// node is a pull request or a bare commit.
type node struct {
	ref  model.Ref
	hash string
}

func nodeOf(ref model.Ref, sha string) node {
	if ref.Number != 0 {
		return node{ref: ref}
	}
	return node{hash: hashKey(sha)}
}

type chains struct {
	*Index
	links     []Link
	against   map[node][]int
	stands    map[int]bool
	elsewhere func(Link) bool
}

// standing reports whether a revert is in force: it has landed on its target's branch, is whole,
// and no revert that is in force has undone it.
func (c *chains) standing(i int) bool {
	if stands, known := c.stands[i]; known {
		return stands
	}
	c.stands[i] = false // This ends the recursion if claims go round in a circle.
	l := c.links[i]
	// A merge bot reopens what it reverts, and may land it again.
	target := c.byRef[l.Of]
	landedAgain := target != nil && l.By.Number == 0 && l.At != "" && target.LandedAt > l.At.Add(slack(l.At))
	undone := nodeOf(l.By, l.SHA) != node{} && slices.ContainsFunc(c.against[nodeOf(l.By, l.SHA)], c.standing)
	c.stands[i] = l.Landed && l.Extent == model.ExtentWhole && !landedAgain && !undone &&
		(c.elsewhere == nil || !c.elsewhere(l))
	return c.stands[i]
}

// slack gives a day for a time that came from a link listing, which shows dates only.
func slack(at model.Time) time.Duration {
	if strings.HasSuffix(string(at), "T00:00:00Z") {
		return 24 * time.Hour
	}
	return 0
}
