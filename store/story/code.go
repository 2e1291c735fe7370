package story

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

var changeWords = map[string]string{
	model.ChangeNone: "no change", model.ChangeRebase: "only a rebase", model.ChangeContent: "content changed",
}

// ChangeWords says what a model.Comparison found.
func ChangeWords(change string) string { return changeWords[change] }

// AddCode marks each force-push with what it changed, and adds the patches if they are of the story's head.
func (s *Story) AddCode(code model.PullCode) {
	byPair, failures := map[model.Comparison]model.Interdiff{}, []string{code.Head.Failure}
	for _, d := range code.Interdiffs {
		byPair[model.Comparison{Before: d.Before, After: d.After}], failures = d, append(failures, d.Failure)
	}
	for i := range s.Timeline {
		e := &s.Timeline[i]
		d := byPair[model.Comparison{Before: e.Before, After: e.Subject}]
		if e.Kind == model.ForcePushed && d.Change != "" {
			e.Change, e.Interdiff, e.Summary = d.Change, d.Diff, e.Summary+" ("+changeWords[d.Change]+")"
		}
	}
	s.Interdiffs = code.Interdiffs
	if s.At == "" || code.Head.SHA == s.Head {
		s.Base, s.PatchedSHA = code.Head.Base, code.Head.SHA
		s.Patches, s.patchesAreOld = code.Head.Patches, code.Head.SHA != s.lastHead || code.Head.Failure != ""
	}
	slices.Sort(failures)
	s.Gaps = append(s.Gaps,
		slices.DeleteFunc(slices.Compact(failures), func(failure string) bool { return failure == "" })...)
}

// Lines splits a diff for showing.
func Lines(diff string) []string {
	if diff == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(diff, "\r\n", "\n"), "\n"), "\n")
}
