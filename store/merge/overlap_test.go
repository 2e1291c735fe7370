package merge_test

import (
	"slices"
	"testing"

	"github.com/prarchive/prarchive/store/merge"
)

func TestARepeatIsMoreThanAFewWordsInCommon(t *testing.T) {
	phrases := merge.PhraseSet{}
	phrases.Add("Thanks!\n`hunter2secret`\nWe should not ship the old key to all of our users, it is **Xyzzy**.",
		"2026-01-02T00:00:00Z")
	for text, want := range map[string][]int{
		"Subject\n\n  we should not ship the old key to all\n  of our users, it is\n  xyzzy\nSigned": {3, 4, 5},
		"+ the password of the one test account is hunter2secret for now":                            {1},
		"Thanks, and a greeting to all of our friends in other projects":                             nil,
	} {
		if got := phrases.Lines(text, "2026-01-03T00:00:00Z"); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
		if got := phrases.Lines(text, "2026-01-01T00:00:00Z"); got != nil {
			t.Errorf("%q was written first, and has the repeats %v", text, got)
		}
	}
}
