package story

import (
	"fmt"
	"strings"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/revert"
)

// Name is a pull request as seen from this one, or a commit if the Ref has no number.
func (s *Story) Name(ref model.Ref, sha string) string { return NameIn(s.Repo, ref, sha) }

// NameIn is Name as seen from a repository.
func NameIn(repo string, ref model.Ref, sha string) string {
	switch {
	case ref.Number == 0 && sha == "":
		return "a commit"
	case ref.Number == 0:
		return "commit " + Short(sha)
	case ref.Repo == repo:
		return fmt.Sprint("#", ref.Number)
	}
	return ref.String()
}

// Verb says what a link's first end does to its second.
func (s *Story) Verb(l revert.Link) string {
	switch {
	case l.Landed && l.Extent == model.ExtentPart:
		return "partly reverted"
	case l.Landed:
		return "reverted"
	case l.Extent == model.ExtentPart:
		return "proposed to partly revert"
	}
	return "proposed to revert"
}

// Grounds says what a link rests on.
func (s *Story) Grounds(l revert.Link) string {
	return "evidence: " + strings.ReplaceAll(l.Evidence, ",", ", ")
}

// Sentence is a link in words.
func (s *Story) Sentence(l revert.Link) string {
	return fmt.Sprintf("%s %s %s (%s)", s.Name(l.By, l.SHA), s.Verb(l), s.Name(l.Of, l.OfSHA), s.Grounds(l))
}
