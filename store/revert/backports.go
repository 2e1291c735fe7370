package revert

import (
	"github.com/prarchive/prarchive/store/backport"
	"github.com/prarchive/prarchive/store/model"
)

// addBackported makes a revert of each backport of a revert. If the target had been backported to that branch too,
// it is that copy which is undone, although the words name the original.
func addBackported(links []Link, backports []backport.Link) []Link {
	type copied struct {
		of     model.Ref
		branch string
	}
	copies, by := map[copied]backport.Link{}, map[node][]int{}
	for _, b := range backports {
		if b.Landed {
			copies[copied{b.Of, b.Branch}] = b
		}
	}
	for i, l := range links {
		by[nodeOf(l.By, l.SHA)] = append(by[nodeOf(l.By, l.SHA)], i)
	}
	for _, b := range backports {
		for _, i := range by[nodeOf(b.Of, "")] {
			original, l := links[i], links[i]
			l.By, l.SHA, l.Landed, l.At, l.Evidence = b.By, b.SHA, b.Landed, b.At, ""
			if target, ok := copies[copied{l.Of, b.Branch}]; ok && target.By != b.By || ok && b.By.Number == 0 {
				l.Of, l.OfSHA = target.By, target.SHA
			}
			if l.Of.Number == 0 {
				l.Of = model.Ref{}
			}
			place := len(links)
			for _, j := range by[nodeOf(b.By, b.SHA)] {
				if of := nodeOf(links[j].Of, links[j].OfSHA); of == nodeOf(l.Of, l.OfSHA) ||
					of == nodeOf(original.Of, original.OfSHA) {
					place, l.Evidence = j, links[j].Evidence
				}
			}
			if place == len(links) {
				links = append(links, l)
			}
			l.addEvidence(Backport)
			links[place] = l
		}
	}
	return links
}
